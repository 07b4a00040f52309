/* What each key does to the settings. */
#include "app/ui/keys/pressing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void expect_block(unsigned long key, int width, int height)
{
    assert_int_equal(press(key), EFFECT_SETTINGS);
    assert_int_equal(run.settings.block_width, width);
    assert_int_equal(run.settings.block_height, height);
}

static void a_stage_returns_to_its_place_with_its_strength(void **state)
{
    (void)state;
    start("sobel,box=9:5,mirror", NULL);
    expect_chain(XK_b, "sobel,mirror");
    expect_chain(XK_s, "mirror");
    expect_chain(XK_m, "none");
    expect_chain(XK_b, "box=9:5");
    expect_chain(XK_m, "box=9:5,mirror");
    expect_chain(XK_s, "sobel,box=9:5,mirror");
}

static void new_stages_enter_in_order_however_they_are_pressed(void **state)
{
    (void)state;
    static const unsigned long keys[] = {XK_m, XK_g, XK_b, XK_s};
    for (int order = 0; order < 256; order++) {
        int pressed = 0;
        start("none", NULL);
        for (int i = 0; i < 4; i++) {
            pressed |= 1 << (order >> 2 * i & 3);
            press(keys[order >> 2 * i & 3]);
        }
        if (pressed == 15)
            assert_string_equal(camsieve_chain_text(run.settings.chain), "mirror,grey,box=3,sobel");
    }
}

static void strength_passes_over_stages_that_are_off(void **state)
{
    (void)state;
    start("grey,box=3,sobel,box=7", NULL);
    expect_chain(XK_g, "box=3,sobel,box=7");
    expect_chain(XK_Up, "box=3,sobel,box=9");
    expect_chain(XK_b, "sobel");
    expect_refusal(XK_Up, "strength");
    expect_chain(XK_b, "box=3,sobel,box=9");
    expect_chain(XK_g, "grey,box=3,sobel,box=9");
}

static void a_chain_at_the_limit_is_kept(void **state)
{
    (void)state;
    char text[CAMSIEVE_MAX_STAGES * sizeof "mirror,"] = "mirror";
    for (int i = 1; i < CAMSIEVE_MAX_STAGES; i++)
        strcat(text, ",mirror");
    start(text, NULL);
    expect_refusal(XK_g, "32");
    expect_chain(XK_m, "mirror"); /* an even number had left the picture as it was */
}

static void presets_go_round_from_the_one_in_use(void **state)
{
    (void)state;
    static const camsieve_preset own = {.name = "own", .chain = "invert"};
    const char *last = own.chain;
    presets_set_own(&own, 1);
    start(preset_at(1)->chain, NULL);
    expect_chain(XK_Right, preset_at(2)->chain);
    expect_chain(XK_1, "grey,box=3,sobel");
    expect_chain(XK_Left, last);
    expect_chain(XK_Right, preset_at(0)->chain);
    expect_chain(XK_0, "none");
    expect_chain(XK_Left, last);
    expect_chain(XK_9, preset_at(8)->chain);
    presets_set_own(NULL, 0);
}

static void a_change_of_look_keeps_the_set_up(void **state)
{
    static const char *const set_up[] = {"zoom=2.5:50:25", "crop=8:8:0:0", "mirror",         "flip",
                                         "rotate=180",     "scale=320",    "chromakey=green"};
    for (size_t i = 0; i < sizeof set_up / sizeof *set_up; i++) {
        char text[256];
        snprintf(text, sizeof text, "invert,%s,sepia=100", set_up[i]);
        start(text, NULL);
        for (int preset = 0; preset < 9; preset++) {
            snprintf(text, sizeof text, "%s,%s", set_up[i], preset_at(preset)->chain);
            expect_chain(XK_1 + (unsigned long)preset, text);
        }
        expect_chain(XK_0, set_up[i]);
    }
}

static void the_arrows_come_back_to_the_first_chain(void **state)
{
    start("invert,zoom=2.5:50:25", NULL);
    for (int i = 0; i < preset_count(); i++)
        pass_preset(XK_Right);
    expect_chain(XK_Right, "invert,zoom=2.5:50:25");
    expect_chain(XK_Right, "zoom=2.5:50:25,grey,box=3,sobel");
    expect_chain(XK_Left, "invert,zoom=2.5:50:25");
    expect_chain(XK_0, "zoom=2.5:50:25");
    expect_chain(XK_Right, "zoom=2.5:50:25,grey,box=3,sobel");
}

static void a_preset_replaces_set_up_of_its_own_kind_alone(void **state)
{
    static const camsieve_preset own[] = {{.name = "close", .chain = "grey,zoom=4,flip"}};
    presets_set_own(own, 1);
    start("crop=64:64,zoom=2,mirror,invert", NULL);
    expect_chain(XK_Left, "crop=64:64,zoom=4,mirror,grey,flip");
    expect_chain(XK_m, "crop=64:64,zoom=4,grey,flip");
    expect_chain(XK_0, "crop=64:64,zoom=4,flip");
    presets_set_own(NULL, 0);
}

static void a_new_crop_or_zoom_frames_what_it_does_in_its_own_chain(void **state)
{
    expect_merger("mirror,crop=9:9:9:0", "crop=9:9:0:0", "crop=9:9:0:0,mirror");
    expect_merger("mirror,crop=9:9:9:0,zoom=1.1", "crop=9:9:0:0", "crop=9:9:0:0,mirror,zoom=1.1");
    expect_merger("flip,scale=64,crop=9:9", "invert,crop=32:32", "crop=32:32,flip,scale=64,invert");
    expect_merger("mirror", "zoom=2:0,grey", "zoom=2:0,mirror,grey");
    expect_merger("mirror,zoom=2", "zoom=3", "mirror,zoom=3");
    expect_merger("chromakey=green", "grey,crop=9:9", "crop=9:9,chromakey=green,grey");
}

static void a_crop_or_zoom_that_is_kept_hides_what_it_did(void **state)
{
    expect_merger("scale=1280,crop=640:360", "scale=640", "scale=1280,crop=640:360,scale=640");
    expect_merger("scale=1280,crop=640:360,scale=320", "scale=640",
                  "scale=1280,crop=640:360,scale=640");
    expect_merger("rotate=90,zoom=2:0", "rotate=270", "rotate=90,zoom=2:0,rotate=270");
    expect_merger("mirror,crop=9:9:0:0", "mirror,grey", "mirror,crop=9:9:0:0,grey");
    expect_merger("crop=9:9:0:0,zoom=2:10", "zoom=3:80", "crop=9:9:0:0,zoom=3:80");
    expect_merger("zoom=2", "crop=9:9:0:0", "zoom=2,crop=9:9:0:0");
    expect_merger("scale=1280,zoom=2", "scale=640", "scale=640,zoom=2");
}

static void the_first_chain_shows_no_more_on_its_return(void **state)
{
    static const camsieve_preset own = {.name = "corner", .chain = "crop=9:9:0:0,zoom=4:100:100"};
    presets_set_own(&own, 1);
    start("mosaic=12,zoom=2", NULL);
    expect_chain(XK_Left, own.chain);
    expect_chain(XK_Right, "mosaic=12,zoom=2,crop=9:9:0:0");
    presets_set_own(NULL, 0);
}

static void a_key_keeps_the_corrections_that_it_was_tuned_to(void **state)
{
    expect_merger("gamma=2,sepia=100,chromakey=green,hue=60", "gamma=1.1,grey",
                  "gamma=2,chromakey=green,gamma=1.1,grey");
    expect_chain(XK_0, "gamma=2,chromakey=green");
    expect_merger("mirror,gamma=2,chromakey=green,crop=9:9", "hue=60,chromakey=blue",
                  "mirror,hue=60,chromakey=blue,crop=9:9");
    expect_merger("mirror,gamma=2,chromakey=green", "chromakey=blue", "mirror,chromakey=blue");
}

static void a_tightened_zoom_stays_so_in_the_first_chain(void **state)
{
    start("invert,zoom=1.2:50:25", NULL);
    expect_chain(XK_Up, "invert,zoom=1.3:50:25");
    expect_chain(XK_0, "zoom=1.3:50:25");
    expect_chain(XK_Up, "zoom=1.4:50:25");
    press(XK_Right);
    expect_chain(XK_Left, "invert,zoom=1.4:50:25");
}

static void no_stage_key_changes_what_a_later_stage_hides(void **state)
{
    start("grey,crop=8:8:0:0", NULL);
    expect_chain(XK_m, "grey,crop=8:8:0:0,mirror");
    start("mirror,zoom=2:10", NULL);
    expect_chain(XK_m, "mirror,zoom=2:10,mirror");
    expect_chain(XK_m, "mirror,zoom=2:10");
    start("mirror,zoom=2", NULL);
    expect_chain(XK_m, "zoom=2");
    start("box=3,chromakey=green", NULL);
    expect_chain(XK_g, "box=3,chromakey=green,grey");
}

static void escape_closes_help_and_full_screen_before_it_quits(void **state)
{
    start("grey", NULL);
    press(XK_h);
    press(XK_f);
    assert_int_equal(press(XK_Escape), EFFECT_NONE);
    assert_true(!run.help && run.fullscreen);
    assert_int_equal(press(XK_Escape), EFFECT_NONE);
    assert_false(run.fullscreen);
    assert_int_equal(press(XK_Escape), EFFECT_QUIT);
    press(XK_h);
    assert_int_equal(press(XK_q), EFFECT_QUIT);
}

static void every_line_of_the_help_names_a_command(void **state)
{
    for (int i = 0; i < key_help_count(); i++)
        assert_true(key_help_at(i).action[0]);
    struct command command;
    assert_false(command_parse("snapshot now", &command));
    assert_false(command_parse("preset", &command));
    assert_false(command_parse("presets 1", &command));
}

static void every_preset_is_canonical_and_found_by_name(void **state)
{
    (void)state;
    for (int i = 0; i < preset_count(); i++) {
        char *canonical = camsieve_chain_relocate(preset_at(i)->chain, NULL, NULL);
        assert_string_equal(canonical, preset_at(i)->chain);
        free(canonical);
        assert_ptr_equal(preset_find(preset_at(i)->name), preset_at(i));
    }
    assert_ptr_equal(preset_find(" EDGES\t"), preset_at(0));
    assert_null(preset_find("edge"));
    assert_null(preset_find(" "));
    assert_null(preset_at(preset_count()));
}

static void only_strength_repeats(void **state)
{
    (void)state;
    start("box=5", NULL);
    for (unsigned long key = XK_space; key <= XK_z; key++)
        assert_int_equal(key_run(key, true).effect, EFFECT_NONE);
    assert_false(run.help || run.rates || run.fullscreen);
    assert_int_equal(key_run(XK_Down, true).effect, EFFECT_CHAIN);
    assert_int_equal(key_run(XK_Down, true).effect, EFFECT_CHAIN);
    assert_int_equal(press(XK_Down), EFFECT_REFUSED);
}

static void cuda_keys_say_what_they_lack(void **state)
{
    (void)state;
    start("grey", "no %s driver");
    for (const char *key = "czk[]"; *key; key++)
        expect_refusal((unsigned long)*key, "no %s driver");

    start("grey", NULL);
    expect_refusal(XK_bracketleft, "press k");
    press(XK_c);
    assert_int_equal(run.settings.backend, CAMSIEVE_BACKEND_CPU);
    expect_refusal(XK_z, "press c");
    press(XK_c);
    press(XK_z);
    press(XK_k);
    assert_int_equal(run.settings.backend, CAMSIEVE_BACKEND_CUDA);
    assert_int_equal(run.settings.transfer, CAMSIEVE_TRANSFER_COPY);
    assert_int_equal(run.settings.kernel, CAMSIEVE_KERNEL_TEXTBOOK);
}

static void block_shapes_go_round_from_any_shape(void **state)
{
    (void)state;
    start("grey", NULL);
    press(XK_k);
    expect_block(XK_bracketright, 32, 8);
    expect_block(XK_bracketleft, 16, 16);
    run.settings.block_width = 48;
    expect_block(XK_bracketright, 32, 32);
    expect_block(XK_bracketright, 4, 4);
    expect_block(XK_bracketleft, 32, 32);
}

static void the_other_keys_do_their_one_thing(void **state)
{
    (void)state;
    start("grey", NULL);
    for (int i = 1; i <= VIEW_COUNT; i++) {
        assert_int_equal(press(XK_v), EFFECT_SETTINGS);
        assert_int_equal(run.settings.view, i % VIEW_COUNT);
    }
    const struct {
        unsigned long key;
        const bool *flag;
    } flags[] = {{XK_space, &run.settings.paused},
                 {XK_x, &run.settings.black},
                 {XK_f, &run.fullscreen},
                 {XK_h, &run.help},
                 {XK_i, &run.rates}};
    for (int i = 0; i < 10; i++) {
        press(flags[i / 2].key);
        assert_int_equal(*flags[i / 2].flag, i % 2 == 0);
    }
    assert_int_equal(press(XK_p), EFFECT_SNAPSHOT);
    assert_int_equal(press(XK_r), EFFECT_RECORDING);
    assert_int_equal(press(XK_q), EFFECT_QUIT);
    assert_int_equal(press(XK_Escape), EFFECT_QUIT);
    assert_int_equal(press(XK_F1), EFFECT_NONE);
    assert_false(key_is_bound(0));
}

/* Reading one would stall the windows, and the file may be gone by now. */
static void editing_a_chain_reads_no_file_again(void **state)
{
    start("chromakey=green:80:10:100:office.jpg", NULL);
    expect_chain(XK_m, "chromakey=green:80:10:100:office.jpg,mirror");
    expect_chain(XK_Up, "chromakey=green:81:10:100:office.jpg,mirror");
    expect_chain(XK_m, "chromakey=green:81:10:100:office.jpg");
    assert_int_equal(pictures_read, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stage_returns_to_its_place_with_its_strength),
        cmocka_unit_test(new_stages_enter_in_order_however_they_are_pressed),
        cmocka_unit_test(strength_passes_over_stages_that_are_off),
        cmocka_unit_test(a_chain_at_the_limit_is_kept),
        cmocka_unit_test(presets_go_round_from_the_one_in_use),
        cmocka_unit_test(a_change_of_look_keeps_the_set_up),
        cmocka_unit_test(the_arrows_come_back_to_the_first_chain),
        cmocka_unit_test(a_preset_replaces_set_up_of_its_own_kind_alone),
        cmocka_unit_test(a_new_crop_or_zoom_frames_what_it_does_in_its_own_chain),
        cmocka_unit_test(a_crop_or_zoom_that_is_kept_hides_what_it_did),
        cmocka_unit_test(the_first_chain_shows_no_more_on_its_return),
        cmocka_unit_test(a_key_keeps_the_corrections_that_it_was_tuned_to),
        cmocka_unit_test(a_tightened_zoom_stays_so_in_the_first_chain),
        cmocka_unit_test(no_stage_key_changes_what_a_later_stage_hides),
        cmocka_unit_test(escape_closes_help_and_full_screen_before_it_quits),
        cmocka_unit_test(every_line_of_the_help_names_a_command),
        cmocka_unit_test(every_preset_is_canonical_and_found_by_name),
        cmocka_unit_test(only_strength_repeats),
        cmocka_unit_test(cuda_keys_say_what_they_lack),
        cmocka_unit_test(block_shapes_go_round_from_any_shape),
        cmocka_unit_test(the_other_keys_do_their_one_thing),
        cmocka_unit_test(editing_a_chain_reads_no_file_again),
    };
    return cmocka_run_group_tests(tests, NULL, finish);
}
