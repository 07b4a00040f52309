/* Choosing a camera, a mode and a control while it runs, and what the source then says of itself.
 */
#include "fixture.h"
#include "source/camera/modes.h"
#include "source/registry/registry.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DESK_IS_SMALL(number) ON_SCREEN "camera /dev/video" #number " (Desk)" SMALL_MODE

#define assert_refuses(kind, text, part) assert_non_null(strstr(change(kind, text), part))

static void assert_still_runs(const struct fake_camera *fake, int width)
{
    const struct reading reading = read_for_ms(1000);
    assert_ptr_equal(reading.sender, fake);
    assert_in_range(reading.frames, 9, 10);
    assert_int_equal(fake->width, width);
    assert_int_equal(fake_feeds_open(), 1);
    assert_int_equal(strtol(described()->mode, NULL, 10), width);
}

static void start_asleep(void)
{
    camera.config.on_demand = camera.request.is_unwanted = true;
    start_reading();
    take_messages();
}

/* ---- Describing ---- */

static void it_describes_its_camera_unasked_and_the_others_after_a_survey(void **state)
{
    camera.desk.has_gain = camera.twin.is_virtual = true;
    fake_plug(&camera.door, 4);
    fake_plug(&camera.twin, 2);
    start_reading();
    const struct camera_info *info = described();
    assert_string_equal(info->current.id, "/dev/video0");
    assert_string_equal(info->current.name, "Desk");
    assert_string_equal(info->mode, "640x480@10");
    assert_string_equal(info->chosen_mode, "");
    assert_int_equal(info->mode_count, 2);
    assert_string_equal(info->modes[1], "320x240@10");
    assert_int_equal(described_control("brightness")->value, 128);
    assert_int_equal(described_control("reset")->widget, CONTROL_BUTTON);
    assert_string_equal(described_control("gain_automatic")->title, "Gain, Automatic");
    assert_true(described_control("gain")->is_inactive);
    assert_int_equal(info->camera_count, 0);

    camera.desk.brightness = 7;
    assert_changes(CAMERA_SURVEY, "");
    assert_int_equal(described()->camera_count, 2);
    assert_string_equal(info->cameras[1].id, "/dev/video4");
    assert_string_equal(info->cameras[1].name, "Door");
    assert_int_equal(described_control("brightness")->value, 7);
    assert_false(described_control("brightness")->is_chosen);
    assert_int_equal(camera.door.starts, 0);

    const unsigned version = info->version;
    assert_changes(CAMERA_SURVEY, "");
    read_for_ms(1000);
    assert_int_equal(described()->version, version);
}

static void of_too_many_modes_slow_rates_are_left_out_and_no_size(void **state)
{
    struct mode_list list = {0};
    for (int size = 1; size <= 20; size++)
        for (int fps = 5; fps <= 30; fps += 5)
            assert_true(
                mode_list_add(&list, (struct mode){V4L2_PIX_FMT_YUYV, 16 * size, 9, {fps, 1}}));
    char texts[MAX_LISTED_MODES][MODE_TEXT_SIZE];
    assert_int_equal(modes_summarise(&list, texts), 40);
    assert_string_equal(texts[0], "320x9@30");
    assert_string_equal(texts[39], "16x9@25");
    free(list.modes);
}

/* ---- Cameras ---- */

static void a_camera_is_chosen_by_id_number_or_name_and_each_is_a_new_feed(void **state)
{
    fake_plug(&camera.door, 2);
    start_reading();
    const char *const names[] = {"/dev/video2", "0", "DOOR", "esk"};
    for (unsigned i = 0; i < 4; i++) {
        assert_changes(CAMERA_CHOOSE, names[i]);
        assert_string_equal(described()->current.name, i % 2 ? "Desk" : "Door");
        const struct reading reading = read_for_ms(1000);
        assert_ptr_equal(reading.sender, i % 2 ? &camera.desk : &camera.door);
        assert_int_equal(reading.feed, i + 2);
        assert_int_equal(fake_feeds_open(), 1);
        assert_said(i % 2 ? NOW_USING(0, "Desk") : NOW_USING(2, "Door"));
    }
    assert_changes(CAMERA_CHOOSE, "Desk");
    assert_int_equal(read_for_ms(1000).feed, 5);
}

static void a_wrong_or_unusable_camera_is_refused_and_the_old_one_never_stops(void **state)
{
    camera.twin.is_busy = camera.door.is_virtual = true;
    fake_plug(&camera.twin, 2);
    fake_plug(&camera.door, 4);
    start_reading();
    assert_string_equal(change(CAMERA_CHOOSE, "Roof"), "there is no camera 'Roof'; choose from "
                                                       "/dev/video0 (Desk), /dev/video2 (Desk)");
    assert_refuses(CAMERA_CHOOSE, "", "there is no camera");
    assert_refuses(CAMERA_CHOOSE, "7", "there is no camera '7'");
    assert_refuses(CAMERA_CHOOSE, "/dev/null", "there is no camera");
    assert_refuses(CAMERA_CHOOSE, "pipewire:x", "there is no camera");
    assert_refuses(CAMERA_CHOOSE, "Desk", "several cameras are called 'Desk'");
    assert_refuses(CAMERA_CHOOSE, "2", "cannot open camera /dev/video2: it is busy");
    assert_refuses(CAMERA_CHOOSE, "4", "is a virtual camera");
    assert_still_runs(&camera.desk, 640);
    assert_int_equal(camera.desk.starts, 1);
}

static void a_camera_can_be_chosen_the_moment_that_it_is_back(void **state)
{
    start_reading();
    fake_unplug(&camera.desk, 0);
    read_for_ms(1000);
    assert_said(UNPLUGGED(0));
    fake_plug(&camera.desk, 2);
    assert_changes(CAMERA_CHOOSE, "Desk");
    assert_still_runs(&camera.desk, 640);
    assert_said(NOW_USING(2, "Desk"));
}

static void if_the_new_camera_will_not_start_the_old_one_starts_again(void **state)
{
    camera.door.start_fault = "no bandwidth";
    fake_plug(&camera.door, 2);
    start_reading();
    assert_string_equal(change(CAMERA_CHOOSE, "2"), "cannot open camera /dev/video2: no bandwidth");
    assert_still_runs(&camera.desk, 640);
    assert_string_equal(described()->current.name, "Desk");
}

static void the_demo_refuses_modes_and_controls_and_gives_way_to_a_chosen_camera(void **state)
{
    fake_unplug_all();
    camera.config.input = NULL;
    camera.config.width = camera.config.height = 16;
    assert_int_equal(source_open(&camera.config, &camera.source), STATUS_OK);
    take_messages();
    assert_string_equal(change(CAMERA_CHOOSE, "0"), "there is no camera '0'; plug one in");
    assert_refuses(CAMERA_MODE, "auto", "there is no camera yet");
    assert_refuses(CAMERA_CONTROL, "brightness=1", "there is no camera yet");

    fake_plug(&camera.desk, 0);
    assert_changes(CAMERA_SURVEY, "");
    assert_int_equal(described()->camera_count, 1);
    assert_string_equal(described()->current.id, "");
    assert_ptr_equal(read_for_ms(100).sender, FAKE_DEMO);
    assert_changes(CAMERA_CHOOSE, "Desk");
    assert_still_runs(&camera.desk, 320);
    assert_string_equal(described()->chosen_mode, "320x240@10");
    assert_said(DESK_IS_SMALL(0));
}

/* ---- Modes ---- */

static void a_mode_is_a_new_feed_unless_it_is_the_one_that_runs(void **state)
{
    start_reading();
    assert_changes(CAMERA_MODE, "640x480@10");
    assert_int_equal(read_for_ms(1000).feed, 1);
    assert_string_equal(described()->chosen_mode, "640x480@10");
    assert_changes(CAMERA_MODE, "320x240");
    assert_string_equal(described()->mode, "320x240@10");
    assert_string_equal(described()->chosen_mode, "320x240");
    assert_int_equal(read_for_ms(1000).feed, 2);
    assert_changes(CAMERA_MODE, "auto");
    assert_still_runs(&camera.desk, 640);
    assert_string_equal(described()->chosen_mode, "");
    assert_said(DESK_IS_SMALL(0) NOW_USING(0, "Desk"));
}

static void a_wrong_mode_is_refused_without_a_stop(void **state)
{
    start_reading();
    assert_string_equal(
        change(CAMERA_MODE, "320x240@60"),
        "camera /dev/video0 has no mode 320x240@60; choose from auto, 640x480@10, 320x240@10");
    assert_refuses(CAMERA_MODE, "800x600", "has no mode");
    const char *const wrong[] = {
        "",          "320",         "320x",        "0x0",      "-320x240",       "320x240@",
        "320x240@0", "320x240@nan", "320x240@1e9", "320x240p", "99999999999x240"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        assert_refuses(CAMERA_MODE, wrong[i], "is not a mode");
    assert_still_runs(&camera.desk, 640);
    assert_int_equal(camera.desk.starts, 1);
}

static void after_a_mode_that_does_not_start_or_is_not_granted_the_old_one_runs(void **state)
{
    start_reading();
    camera.desk.is_fixed = true;
    assert_refuses(CAMERA_MODE, "320x240", "it grants 640x480@10 instead");
    assert_still_runs(&camera.desk, 640);

    camera.desk.is_fixed = false;
    camera.desk.start_fault = "no bandwidth";
    camera.desk.fault_width = 320;
    assert_string_equal(change(CAMERA_MODE, "320x240"),
                        "camera /dev/video0 cannot send 320x240: no bandwidth");
    assert_still_runs(&camera.desk, 640);
    assert_string_equal(described()->chosen_mode, "");
}

/* ---- Controls ---- */

static void a_control_is_set_at_once_and_a_mode_frees_the_one_that_it_governs(void **state)
{
    camera.desk.has_gain = true;
    start_reading();
    assert_refuses(CAMERA_CONTROL, "britness=1", "did you mean 'brightness'?");
    assert_refuses(CAMERA_CONTROL, "brightness=256", "it takes 0 to 255");
    assert_refuses(CAMERA_CONTROL, "gain=50", "turn gain_automatic off first");
    assert_false(described_control("gain")->is_chosen);

    assert_changes(CAMERA_CONTROL, "gain_automatic=off");
    assert_false(described_control("gain")->is_inactive);
    assert_changes(CAMERA_CONTROL, "gain=57");
    assert_int_equal(camera.desk.gain, 50);
    assert_int_equal(described_control("gain")->value, 50);
    assert_true(described_control("gain")->is_chosen);
    assert_int_equal(read_for_ms(1000).feed, 1);
}

static void an_unplugged_camera_refuses_changes_and_its_successor_gets_none(void **state)
{
    start_reading();
    fake_unplug(&camera.desk, 0);
    camera.twin.model = 9;
    fake_plug(&camera.twin, 0);
    assert_refuses(CAMERA_CONTROL, "brightness=1", "was unplugged");
    read_for_ms(1000);
    assert_refuses(CAMERA_CONTROL, "brightness=1", "was unplugged");
    assert_refuses(CAMERA_MODE, "320x240", "was unplugged");
    assert_int_equal(camera.twin.brightness, 128);
    assert_said(UNPLUGGED(0));
}

/* ---- What lasts ---- */

static void choose_for_desk(void)
{
    assert_changes(CAMERA_MODE, "320x240");
    assert_changes(CAMERA_CONTROL, "gain_automatic=off");
    assert_changes(CAMERA_CONTROL, "gain=30");
    assert_changes(CAMERA_CONTROL, "reset=press");
}

static void assert_desk_runs_as_chosen(void)
{
    read_for_ms(1000);
    assert_still_runs(&camera.desk, 320);
    assert_int_equal(camera.desk.gain, 30);
    assert_int_equal(camera.desk.resets, 1);
    assert_false(described_control("reset")->is_chosen);
    take_messages();
}

static void choices_outlast_a_replug_and_a_visit_to_a_twin_which_gets_none_of_them(void **state)
{
    camera.desk.has_gain = camera.twin.has_gain = true;
    fake_plug(&camera.twin, 2);
    start_reading();
    choose_for_desk();
    fake_unplug(&camera.desk, 0);
    read_for_ms(1000);
    fake_plug(&camera.desk, 4);
    assert_desk_runs_as_chosen();
    assert_string_equal(described()->current.id, "/dev/video4");

    fake_unplug(&camera.desk, 0);
    assert_changes(CAMERA_CHOOSE, "2");
    assert_still_runs(&camera.twin, 640);
    assert_int_equal(camera.twin.gain_is_automatic, 1);
    fake_plug(&camera.desk, 6);
    switch_cameras(1);
    assert_desk_runs_as_chosen();
}

static void no_change_lights_a_sleeping_camera_and_all_hold_when_it_wakes(void **state)
{
    camera.desk.has_gain = true;
    fake_plug(&camera.door, 2);
    start_asleep();
    choose_for_desk();
    assert_string_equal(described()->mode, "320x240@10");
    assert_changes(CAMERA_CHOOSE, "Door");
    assert_changes(CAMERA_SURVEY, "");
    read_for_ms(1000);
    assert_changes(CAMERA_CHOOSE, "Desk");
    assert_int_equal(read_for_ms(5000).frames, 0);
    assert_int_equal(camera.desk.starts + camera.door.starts + fake_feeds_open(), 0);

    camera.desk.gain = 0;
    camera.request.is_unwanted = false;
    assert_desk_runs_as_chosen();
}

static void nor_does_a_change_that_comes_before_the_first_read(void **state)
{
    camera.config.on_demand = true;
    assert_int_equal(try_to_open(), STATUS_OK);
    take_messages();
    assert_changes(CAMERA_MODE, "320x240");
    assert_int_equal(camera.desk.starts, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        camera_test(it_describes_its_camera_unasked_and_the_others_after_a_survey),
        camera_test(of_too_many_modes_slow_rates_are_left_out_and_no_size),
        camera_test(a_camera_is_chosen_by_id_number_or_name_and_each_is_a_new_feed),
        camera_test(a_wrong_or_unusable_camera_is_refused_and_the_old_one_never_stops),
        camera_test(a_camera_can_be_chosen_the_moment_that_it_is_back),
        camera_test(if_the_new_camera_will_not_start_the_old_one_starts_again),
        camera_test(the_demo_refuses_modes_and_controls_and_gives_way_to_a_chosen_camera),
        camera_test(a_mode_is_a_new_feed_unless_it_is_the_one_that_runs),
        camera_test(a_wrong_mode_is_refused_without_a_stop),
        camera_test(after_a_mode_that_does_not_start_or_is_not_granted_the_old_one_runs),
        camera_test(a_control_is_set_at_once_and_a_mode_frees_the_one_that_it_governs),
        camera_test(an_unplugged_camera_refuses_changes_and_its_successor_gets_none),
        camera_test(choices_outlast_a_replug_and_a_visit_to_a_twin_which_gets_none_of_them),
        camera_test(no_change_lights_a_sleeping_camera_and_all_hold_when_it_wakes),
        camera_test(nor_does_a_change_that_comes_before_the_first_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
