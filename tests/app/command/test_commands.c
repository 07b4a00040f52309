/* What commands do to a run's state, and what their text must be. The keys' are in ui/keys. */
#include "app/ui/keys/pressing.h"
#include "command/properties.h"

#include <libavutil/macros.h>
#include <string.h>

static struct outcome submit_in(const char *folder, const char *text)
{
    struct command command;
    char problem[256];
    if (!command_read(text, folder, &command, problem, sizeof problem))
        fail_msg("%s: %s", text, problem);
    return command_run_whole(&command);
}

static void gives(const char *text, const char *chain)
{
    struct outcome outcome = submit_in(NULL, text);
    if (outcome.effect == EFFECT_REFUSED)
        fail_msg("%s: %s", text, outcome.text);
    assert_string_equal(camsieve_chain_text(run.settings.chain), chain);
}

static void is_refused(const char *text, const char *reason)
{
    const camsieve_chain *before = run.settings.chain;
    struct outcome outcome = submit_in(NULL, text);
    assert_int_equal(outcome.effect, EFFECT_REFUSED);
    if (!strstr(outcome.text, reason))
        fail_msg("%s: %s", text, outcome.text);
    assert_ptr_equal(run.settings.chain, before);
}

static void reads(const char *name, const char *expected)
{
    json_t *value = property_value(&run, property_find(name));
    assert_string_equal(json_string_value(value), expected);
    json_decref(value);
}

static void text_that_is_no_command_is_explained(void **state)
{
    static const char *const cases[][2] = {
        {"", "no command"},
        {"snapshoot", "did you mean 'snapshot'"},
        {"snapshot now", "takes no argument"},
        {"get", "write: get P"},
        {"get chain black", "write: get P"},
        {"get blak", "did you mean 'black'"},
        {"set black", "write: set P VALUE"},
        {"set black maybe", "must be off|on"},
        {"set view tiles", "must be windows|single|split|grid"},
        {"set readers on", "only be read"},
        {"toggle chain", "set chain CHAIN"},
        {"preset one", "write: preset N"},
        {"preset 1x", "write: preset N"},
        {"step look 99999999999", "write: step look STEPS"},
        {"set argument 1 W", "write: set argument N NAME VALUE"},
        {"zoom nan", "a factor above 0"},
        {"zoom 2 2 2", "from 0 to 1"},
        {"pan 1 x", "two shares"},
        {"set block zz", "as in 32x8"},
        {"set block 64x64", "1 to 1024 threads"},
        {"set mode big", "1280x720@30"},
    };
    struct command command;
    char problem[256];
    for (size_t i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        assert_false(command_read(cases[i][0], NULL, &command, problem, sizeof problem));
        if (!strstr(problem, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], problem);
    }
    char text[sizeof command.argument + 16] = "set chain ";
    memset(text + strlen(text), 'a', sizeof command.argument);
    assert_false(command_read(text, NULL, &command, problem, sizeof problem));
    assert_non_null(strstr(problem, "limit is 4095"));
}

static void only_what_may_hide_goes_ahead_of_the_queue(void **state)
{
    static const char *const texts[] = {"set black off", "SET Black TRUE", "toggle black", "quit"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(texts); i++) {
        struct command command;
        assert_true(command_parse(texts[i], &command));
        assert_int_equal(command.timing, i ? COMMAND_HIDES : COMMAND_IN_TURN);
    }
    start("none", NULL);
    assert_int_equal(submit_in(NULL, "set black on").effect, EFFECT_SETTINGS);
    assert_int_equal(submit_in(NULL, "set black on").effect, EFFECT_SETTINGS);
    assert_int_equal(submit_in(NULL, "set paused off").effect, EFFECT_NONE);
}

static void setting_a_switch_twice_leaves_it_so(void **state)
{
    start("sepia=100", NULL);
    for (int i = 0; i < 2; i++)
        gives("set lowlight on", "denoise=50,autolight=50,sepia=100");
    reads("lowlight", "on");
    for (int i = 0; i < 2; i++)
        gives("set lowlight off", "sepia=100");

    start("mirror,zoom=2:10", NULL);
    reads("mirror", "on");
    gives("set mirror off", "mirror,zoom=2:10,mirror");
    reads("mirror", "off");

    start("mirror,grey,mirror", NULL);
    gives("set mirror on", "mirror,grey");
    gives("set mirror off", "grey");
    gives("set mirror on", "grey,mirror");
}

static void stages_are_counted_among_those_that_are_on(void **state)
{
    start("grey,box=3,sobel", NULL);
    gives("toggle stage grey", "box=3,sobel");
    gives("set argument 1 h 7", "box=3:7,sobel");
    gives("set stage 2 invert,sepia", "box=3:7,invert,sepia=100");
    gives("remove stage 1", "invert,sepia=100");
    gives("add stage denoise=9", "denoise=9,invert,sepia=100");
    gives("toggle stage grey", "denoise=9,grey,invert,sepia=100");
    is_refused("toggle stage grey,box=5", "'box=5' is not a filter's name");
    is_refused("toggle stage ALL", "not a filter's name");
    is_refused("remove stage 5", "no stage 5");
    is_refused("remove stage 0", "no stage 0");
    is_refused("set argument 4 PERCENT 101", "0 to 100");
    is_refused("set argument 4 PER 1", "no argument 'PER'");
    is_refused("add stage sepio", "did you mean 'sepia'");
}

static void a_files_name_stays_whole_and_is_read_only_when_it_changes(void **state)
{
    start("chromakey=green:80:10:100:a\\,b", NULL);
    pictures_read = 0;
    gives("set argument 1 TOLERANCE 70", "chromakey=green:70:10:100:a\\,b");
    assert_int_equal(pictures_read, 0);
    gives("set argument 1 BEHIND /it's:1,sobel\\ %s",
          "chromakey=green:70:10:100:/it's\\:1\\,sobel\\\\ %s");
    gives("set argument 1 BEHIND blue", "chromakey=green:70:10:100:blue");
    submit_in("/a,b", "set chain overlay=c,overlay=/d");
    reads("chain", "overlay=/a\\,b/c,overlay=/d");
}

static void one_background_gives_way_to_the_next_in_one_step(void **state)
{
    need_model();
    start("portrait=80,sepia=100", NULL);
    reads("background", "blur");
    gives("set background blue", "backdrop=blue,sepia=100");
    gives("set background a:b", "backdrop=a\\:b,sepia=100");
    reads("background", "a:b");
    gives("set background blur", "portrait=80,sepia=100");
    gives("set background off", "sepia=100");
    reads("background", "off");
}

static void only_a_choice_that_replaces_what_is_missing_closes_a_gap(void **state)
{
    static const struct chain_gap crop = {"a crop", false}, backdrop = {"a backdrop", true};
    start("none", NULL);
    run.settings.gap = &crop;
    static const char *const texts[] = {"look noir", "look none",     "toggle black",
                                        "zoom 2",    "toggle mirror", "set background off"};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(texts); i++)
        submit_in(NULL, texts[i]);
    reads("problem", "a crop");
    gives("set chain grey", "grey");
    assert_null(run.settings.gap);
    run.settings.gap = &backdrop;
    gives("set background off", "grey");
    assert_null(run.settings.gap);
}

static void the_look_is_known_by_its_stages(void **state)
{
    start("mirror", NULL);
    reads("look", "none");
    assert_string_equal(submit_in(NULL, "look NOIR").notice, "noir — Black and white film");
    gives("zoom 2", "zoom=2,mirror,grey,vignette=70,contrast=1.35");
    reads("look", "noir");
    gives("remove stage 4", "zoom=2,mirror,grey,contrast=1.35");
    reads("look", "other");
    gives("set chain sketch=6,flip", "sketch=6,flip");
    reads("look", "pencil");
    is_refused("look nior", "did you mean 'noir'");
    gives("step look 14", "flip,neon=5"); /* from noir: round all eleven, and three more */
}

static void the_point_under_the_wheel_stays_in_place(void **state)
{
    static const char *const cases[][2] = {
        {"none", "zoom=2:25:62.5"},
        {"mirror,grey", "zoom=2:75:62.5,mirror,grey"},
        {"flip", "zoom=2:25:37.5,flip"},
        {"rotate=90", "zoom=2:62.5:75,rotate=90"},
        {"crop=99:99,mirror", "crop=99:99,zoom=2:75:62.5,mirror"},
        {"denoise=50,grey", "denoise=50,zoom=2:25:62.5,grey"},
        {"zoom=2", "zoom=4:37.5:56.25"},
    };
    for (size_t i = 0; i < FF_ARRAY_ELEMS(cases); i++) {
        start(cases[i][0], NULL);
        gives("zoom 2 0 0.75", cases[i][1]);
        gives("zoom 0.5 0 0.75", cases[i][0]);
    }
}

static void a_drag_moves_the_picture_with_it_as_far_as_the_frame_goes(void **state)
{
    start("mirror", NULL);
    assert_int_equal(submit_in(NULL, "pan 0.1 0").effect, EFFECT_NONE);
    gives("zoom 4", "zoom=4,mirror");
    gives("pan 0.1 0.2", "zoom=4:52.5:45,mirror");
    gives("pan 9 -9", "zoom=4:87.5:87.5,mirror");
    assert_int_equal(submit_in(NULL, "pan 0.1 0").effect, EFFECT_NONE);
    gives("zoom 1e300", "zoom=16:87.5:87.5,mirror");
    gives("toggle mirror", "zoom=16:87.5:87.5");
}

static void the_first_chain_comes_back_as_tightly_framed_as_it_was_left(void **state)
{
    start("zoom=2,sepia=100", NULL);
    gives("zoom 2", "zoom=4,sepia=100");
    gives("preset 1", "zoom=4,grey,box=3,sobel");
    gives("step look -1", "zoom=4,sepia=100");
    gives("zoom 0.25", "sepia=100");
    gives("zoom 3", "zoom=3,sepia=100");
    gives("preset 1", "zoom=3,grey,box=3,sobel");
    gives("step look -1", "zoom=3,sepia=100");
}

static void the_switches_of_cuda_are_set_by_name(void **state)
{
    start("none", "there is none");
    is_refused("set backend cuda", "there is none");
    reads("backend", "cpu");
    start("none", NULL);
    is_refused("set block 8x8", "textbook");
    submit_in(NULL, "set kernel textbook");
    submit_in(NULL, "set block 32x8");
    submit_in(NULL, "set transfer copy");
    char text[80];
    run_state_describe_backend(&run, text, sizeof text);
    assert_string_equal(text, "CUDA, copy, textbook kernels in 32x8 blocks");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_that_is_no_command_is_explained),
        cmocka_unit_test(only_what_may_hide_goes_ahead_of_the_queue),
        cmocka_unit_test(setting_a_switch_twice_leaves_it_so),
        cmocka_unit_test(stages_are_counted_among_those_that_are_on),
        cmocka_unit_test(a_files_name_stays_whole_and_is_read_only_when_it_changes),
        cmocka_unit_test(one_background_gives_way_to_the_next_in_one_step),
        cmocka_unit_test(only_a_choice_that_replaces_what_is_missing_closes_a_gap),
        cmocka_unit_test(the_look_is_known_by_its_stages),
        cmocka_unit_test(the_point_under_the_wheel_stays_in_place),
        cmocka_unit_test(a_drag_moves_the_picture_with_it_as_far_as_the_frame_goes),
        cmocka_unit_test(the_first_chain_comes_back_as_tightly_framed_as_it_was_left),
        cmocka_unit_test(the_switches_of_cuda_are_set_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
