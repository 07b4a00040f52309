/* The keys o, a and l, and what all keys do to the set-up of a call. */
#include "app/ui/keys/pressing.h"

#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>

#define LOW_LIGHT "denoise=50,autolight=50"
#define CALL LOW_LIGHT ",portrait=50"
#define NAME "overlay=name.png"

static void expect_entry(const char *before, unsigned long key, const char *after)
{
    start(before, NULL);
    expect_chain(key, after);
}

static void the_three_keys_give_one_order_however_they_are_pressed(void **state)
{
    static const char *const orders[] = {"oal", "ola", "aol", "alo", "loa", "lao"};
    need_model();
    for (int i = 0; i < 6; i++) {
        start("mirror," NAME ",sepia=100", NULL);
        press((unsigned long)orders[i][0]);
        press((unsigned long)orders[i][1]);
        expect_chain((unsigned long)orders[i][2],
                     LOW_LIGHT ",mirror,follow=2,portrait=50," NAME ",sepia=100");
    }
}

static void a_stage_comes_back_in_its_place_with_its_strength(void **state)
{
    need_model();
    start("portrait=80,grey,follow=3,autolight=20,crop=8:8:0:0,denoise=10", NULL);
    expect_chain(XK_o, "grey,follow=3,autolight=20,crop=8:8:0:0,denoise=10");
    expect_chain(XK_l, "grey,follow=3,crop=8:8:0:0");
    expect_chain(XK_a, "grey,crop=8:8:0:0");
    press(XK_l);
    press(XK_o);
    expect_chain(XK_a, "portrait=80,grey,follow=3,autolight=20,crop=8:8:0:0,denoise=10");
}

static void half_of_low_light_goes_off_and_comes_back_whole(void **state)
{
    expect_entry("mirror,denoise=20", XK_l, "mirror");
    expect_chain(XK_l, "mirror,denoise=20,autolight=50");
    expect_chain(XK_l, "mirror");
    expect_entry("autolight=20,grey", XK_l, "grey");
    expect_chain(XK_l, "denoise=50,autolight=20,grey");
}

static void nothing_enters_before_a_chroma_key(void **state)
{
    expect_entry("gamma=2,chromakey=green,grey", XK_l,
                 "gamma=2,chromakey=green," LOW_LIGHT ",grey");
    need_model();
    expect_entry("sepia=100,chromakey=green", XK_o, "sepia=100,chromakey=green,portrait=50");
    expect_entry("sepia=100,chromakey=green", XK_a, "sepia=100,chromakey=green,follow=2");
    expect_merger(NAME ",chromakey=green", CALL, NAME ",chromakey=green," CALL);
}

static void follow_frames_only_what_crops_and_zooms_show(void **state)
{
    need_model();
    expect_entry("portrait=50,zoom=2,grey", XK_a, "portrait=50,zoom=2,follow=2,grey");
    expect_entry(NAME ",crop=8:8", XK_a, NAME ",crop=8:8,follow=2");
    expect_entry("grey,rotate=90,invert", XK_a, "grey,rotate=90,follow=2,invert");
    expect_entry("backdrop=black,mirror", XK_a, "follow=2,backdrop=black,mirror");
    expect_merger("portrait=50,zoom=2", "follow=3", "portrait=50,zoom=2,follow=3");
    expect_merger("follow=2,crop=8:8", "follow=3", "follow=2,crop=8:8,follow=3");
}

static void a_mirror_leaves_writing_readable(void **state)
{
    expect_entry("denoise=50," NAME, XK_m, "denoise=50,mirror," NAME);
    press(XK_1);
    expect_chain(XK_Left, "denoise=50,mirror," NAME);
    expect_entry(NAME ",zoom=2:0", XK_m, NAME ",zoom=2:0,mirror");
    need_model();
    expect_entry("backdrop=office.jpg," NAME, XK_m, "mirror,backdrop=office.jpg," NAME);
}

static void call_replaces_its_own_filters_and_spoils_no_others(void **state)
{
    need_model();
    expect_merger("mirror,portrait=80", CALL, "mirror," CALL);
    expect_merger("portrait=80," NAME, CALL, CALL "," NAME);
    expect_merger("autolight=9,follow=2,sepia=100", CALL, LOW_LIGHT ",follow=2,portrait=50");
    expect_merger("portrait=80,crop=8:8:0:0", CALL, CALL ",crop=8:8:0:0");
    expect_merger("backdrop=black", CALL, LOW_LIGHT ",backdrop=black,portrait=50");
    expect_merger("mirror", "sepia=100,backdrop=black", "mirror,sepia=100,backdrop=black");
    expect_merger("mirror," NAME, "crop=8:8," NAME, "crop=8:8,mirror," NAME);
}

static void the_first_chain_comes_back_after_the_set_up(void **state)
{
    need_model();
    start("mosaic=12,invert", NULL);
    expect_chain(XK_Left, CALL);
    expect_chain(XK_a, LOW_LIGHT ",follow=2,portrait=50");
    expect_chain(XK_Right, LOW_LIGHT ",follow=2,portrait=50,mosaic=12,invert");
    start("mosaic=12,zoom=2", NULL);
    press(XK_a);
    press(XK_1);
    expect_chain(XK_Left, "mosaic=12,zoom=2,follow=2");
}

static void up_and_down_on_call_change_the_blur(void **state)
{
    need_model();
    start(preset_find("call")->chain, NULL);
    expect_chain(XK_Up, LOW_LIGHT ",portrait=55");
    expect_chain(XK_a, LOW_LIGHT ",follow=2,portrait=55");
    expect_chain(XK_Down, LOW_LIGHT ",follow=2,portrait=50");
}

static void without_the_model_the_arrows_get_past_call(void **state)
{
    static const camsieve_preset own = {.name = "portrait", .chain = "invert"};
    presets_set_own(&own, 1);
    model_dir = "/nonexistent";
    start("none", NULL);
    expect_refusal(XK_o, "make model");
    expect_refusal(XK_a, "make model");
    expect_chain(XK_9, "mosaic=12");
    expect_refusal(XK_Right, "make model");
    expect_chain(XK_Right, "invert");
    expect_refusal(XK_Left, "make model");
    expect_chain(XK_Left, "mosaic=12");
    expect_chain(XK_l, LOW_LIGHT ",mosaic=12");
    model_dir = NULL;
    presets_set_own(NULL, 0);
}

static void a_stage_that_is_there_needs_no_file_again(void **state)
{
    need_model();
    start("portrait=50", NULL);
    model_dir = "/nonexistent";
    expect_chain(XK_o, "none");
    expect_chain(XK_o, "portrait=50");
    model_dir = NULL;
}

static void low_light_enters_whole_or_not_at_all(void **state)
{
    char text[CAMSIEVE_MAX_STAGES * sizeof "flip,"] = "flip";
    for (int i = 2; i < CAMSIEVE_MAX_STAGES; i++)
        av_strlcat(text, ",flip", sizeof text);
    start(text, NULL);
    expect_refusal(XK_l, "32");
}

/* ---- Any order of keys ---- */

/* Counted from 1; 0 if the chain has none. */
static int last_stage_of(const char *filter)
{
    int stage = camsieve_chain_length(run.settings.chain);
    while (stage &&
           strcmp(camsieve_chain_stage_filter(run.settings.chain, stage)->name, filter) != 0)
        stage--;
    return stage;
}

static void no_other_key_than_o_uncovers_the_room(void **state)
{
    static const camsieve_preset own[] = {{.name = "a", .chain = "mirror,zoom=1.2,gamma=1.2"},
                                          {.name = "b", .chain = "matte"},
                                          {.name = "c", .chain = "grey,crop=8:8:0:0,denoise=9"},
                                          {.name = "d", .chain = "hue=9,chromakey=blue"},
                                          {.name = "e", .chain = "backdrop=white,follow=3"}};
    static const struct {
        const char *chain, *hider;
    } starts[] = {{"sepia,portrait," NAME, "portrait"},
                  {CALL, "portrait"},
                  {"backdrop=office.jpg,zoom=2:0", "backdrop"},
                  {"chromakey,follow,backdrop,mosaic", "backdrop"}};
    static const unsigned long keys[] = {XK_0,     XK_2,  XK_9, XK_Left, XK_Left, XK_Left, XK_Left,
                                         XK_Right, XK_Up, XK_g, XK_b,    XK_m,    XK_a,    XK_l};
    need_model();
    presets_set_own(own, sizeof own / sizeof *own);
    for (int walk = 0; walk < 60; walk++) {
        start(starts[walk % 4].chain, NULL);
        for (int step = 0; step < 30; step++) {
            assert_int_not_equal(press(keys[random() % (sizeof keys / sizeof *keys)]), EFFECT_NONE);
            int hider = last_stage_of(starts[walk % 4].hider), name = last_stage_of("overlay");
            if (!hider || (name && name < hider))
                fail_msg("%s became %s", starts[walk % 4].chain,
                         camsieve_chain_text(run.settings.chain));
        }
    }
    presets_set_own(NULL, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_keys_give_one_order_however_they_are_pressed),
        cmocka_unit_test(a_stage_comes_back_in_its_place_with_its_strength),
        cmocka_unit_test(half_of_low_light_goes_off_and_comes_back_whole),
        cmocka_unit_test(nothing_enters_before_a_chroma_key),
        cmocka_unit_test(follow_frames_only_what_crops_and_zooms_show),
        cmocka_unit_test(a_mirror_leaves_writing_readable),
        cmocka_unit_test(call_replaces_its_own_filters_and_spoils_no_others),
        cmocka_unit_test(the_first_chain_comes_back_after_the_set_up),
        cmocka_unit_test(up_and_down_on_call_change_the_blur),
        cmocka_unit_test(without_the_model_the_arrows_get_past_call),
        cmocka_unit_test(a_stage_that_is_there_needs_no_file_again),
        cmocka_unit_test(low_light_enters_whole_or_not_at_all),
        cmocka_unit_test(no_other_key_than_o_uncovers_the_room),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
