/* What the user and the outputs ask of a camera: to open, to pause, to sleep and to switch. */
#include "fixture.h"
#include "source/camera/camera.h"

#include <errno.h>
#include <linux/videodev2.h>
#include <string.h>

#define IS_OFF "camera /dev/video0 is off until a program reads the virtual camera\n"
#define DESK_IS_ON(number) "camera /dev/video" #number " (Desk) is on" MODE

/* ---- Opening ---- */

static void opening_starts_the_camera_and_gives_its_mode(void **state)
{
    assert_int_equal(try_to_open(), STATUS_OK);
    assert_said("camera /dev/video0 (Desk)" MODE);
    assert_true(camera.desk.is_streaming);
    assert_int_equal(camera.source->kind, SOURCE_LIVE);
    assert_int_equal(camera.source->width, 640);
    assert_int_equal(camera.source->height, 480);
    assert_int_equal(camera.source->rate.frames, 10);
    assert_string_equal(camera.source->state.capture_method, "mmap");
}

static void a_camera_that_states_no_rate_counts_as_25_fps(void **state)
{
    camera.desk.rate = (struct rate){0, 1};
    assert_int_equal(try_to_open(), STATUS_OK);
    assert_said("camera /dev/video0 (Desk): 640x480 YUYV, by mmap\n");
    assert_int_equal(camera.source->rate.frames, 25);
}

static void an_exotic_camera_goes_to_videoio_unless_that_is_ruled_out(void **state)
{
    camera.desk.needs_videoio = true;
    camera.config.capture = CAPTURE_V4L2;
    assert_int_equal(try_to_open(), STATUS_FAILED);
    assert_said("cannot open camera /dev/video0: its format is exotic\n");

    camera.config.capture = CAPTURE_AUTO;
    start_reading();
    assert_string_equal(camera.source->state.capture_method, "videoio");
}

static void a_camera_that_cannot_be_used_gets_one_message_and_keeps_its_controls(void **state)
{
    camera.config.controls[camera.config.control_count++] = "brightness=41";
    camera.desk.is_busy = true;
    assert_int_equal(try_to_open(), STATUS_FAILED);
    assert_said("cannot open camera /dev/video0: it is busy; close the program that uses it, which "
                "`sudo fuser -v /dev/video0` can name\n");

    camera.desk.is_busy = false;
    camera.config.input = "3";
    assert_int_equal(try_to_open(), STATUS_FAILED);
    assert_said("cannot open camera /dev/video3: No such file or directory; there is a camera at "
                "/dev/video0\n");

    camera.config.input = "0";
    camera.config.controls[camera.config.control_count++] = "britness=5";
    assert_int_equal(try_to_open(), STATUS_USAGE);
    assert_said("camera /dev/video0 has no control 'britness' to set; did you mean 'brightness'? "
                "It has: brightness\n");
    camera.config.controls[camera.config.control_count - 1] = "zoom=5";
    assert_int_equal(try_to_open(), STATUS_USAGE);
    assert_said("camera /dev/video0 has no control 'zoom' to set. It has: brightness\n");
    assert_int_equal(camera.desk.brightness, 128);
    assert_int_equal(camera.desk.starts, 0);
}

/* The camera that a run without an input reads. */
static const struct fake_camera *default_camera(void)
{
    camera.config.input = NULL;
    if (!camera_claims(&camera.config))
        return NULL;
    assert_int_equal(try_to_open(), STATUS_OK);
    take_messages();
    const struct fake_camera *sender = read_for_ms(100).sender;
    source_close(camera.source);
    camera.source = NULL;
    return sender;
}

static void without_an_input_colour_comes_before_infrared_and_virtual_never(void **state)
{
    camera.desk.is_virtual = true;
    assert_null(default_camera());
    camera.twin.is_grey = true;
    fake_plug(&camera.twin, 2);
    assert_ptr_equal(default_camera(), &camera.twin);
    fake_plug(&camera.door, 4);
    assert_ptr_equal(default_camera(), &camera.door);
    camera.twin.is_grey = false;
    assert_ptr_equal(default_camera(), &camera.twin);
    camera.twin.name = "Integrated IR Camera";
    assert_ptr_equal(default_camera(), &camera.door);
}

static void a_control_that_fails_hides_no_later_one(void **state)
{
    const uint32_t later_ids[] = {V4L2_CID_SATURATION, V4L2_CID_ZOOM_ABSOLUTE, 0x0a046d01};
    const int errors[] = {EIO, EPIPE, EINVAL};
    camera.config.controls[camera.config.control_count++] = "later=9";
    for (int i = 0; i < 9; i++) {
        camera.desk.later_id = later_ids[i / 3];
        camera.desk.contrast_error = errors[i % 3];
        camera.desk.later = 0;
        assert_int_equal(try_to_open(), STATUS_OK);
        assert_int_equal(camera.desk.later, 9);
        source_close(camera.source);
        camera.source = NULL;
    }

    camera.config.controls[0] = "contrast=1";
    assert_int_equal(try_to_open(), STATUS_USAGE);
    assert_non_null(strstr(take_messages(), " brightness, later\n"));
}

/* ---- Pausing ---- */

static void a_pause_delivers_nothing_drops_nothing_and_keeps_the_camera_running(void **state)
{
    start_reading();
    camera.request.is_paused = camera.desk.is_decoding = true;
    const struct reading paused = read_for_ms(60000);
    assert_int_equal(paused.frames + paused.dropped, 0);

    camera.request.is_paused = false;
    const struct reading resumed = read_for_ms(1000);
    assert_int_equal(resumed.frames, 10);
    assert_int_equal(resumed.dropped, 0);
    assert_int_equal(camera.desk.starts, 1);
}

static void silence_counts_only_from_the_end_of_a_pause(void **state)
{
    start_reading();
    camera.desk.stream = STREAM_SILENT;
    camera.request.is_paused = true;
    read_for_ms(60000);
    camera.request.is_paused = false;
    read_for_ms(3000);
    assert_said_nothing();
    read_for_ms(200);
    assert_said(ON_SCREEN "camera /dev/video0 has sent nothing for 3 s; still waiting\n");
}

static void an_unplug_in_a_pause_is_seen_and_so_is_the_first_good_frame_after_it(void **state)
{
    start_reading();
    camera.request.is_paused = true;
    fake_unplug(&camera.desk, 0);
    read_for_ms(1000);
    assert_said(UNPLUGGED(0));
    assert_false(camera.desk.is_open);

    camera.desk.stream = STREAM_DAMAGED;
    fake_plug(&camera.desk, 0);
    read_for_ms(1000);
    assert_said_nothing();
    camera.desk.stream = STREAM_GOOD;
    assert_int_equal(read_for_ms(1000).frames, 0);
    assert_said(DESK_IS_BACK(0));
}

/* ---- On demand ---- */

static void start_asleep(void)
{
    camera.config.on_demand = camera.request.is_unwanted = true;
    start_reading();
    assert_said(IS_OFF);
}

static void on_demand_the_lamp_is_on_only_while_frames_are_wanted(void **state)
{
    start_asleep();
    for (int round = 0; round < 5; round++) {
        /* It wakes at once, wherever in the time between two looks for it that falls. */
        assert_int_equal(read_for_ms(20000 + 50 * round).frames, 0);
        assert_said_nothing();
        assert_string_equal(caption(), "The camera is off until a program reads");
        assert_false(camera.desk.is_open);
        assert_int_equal(camera.desk.starts, round);

        camera.request.is_unwanted = false;
        assert_int_equal(read_for_ms(150).frames, 1);
        assert_said(DESK_IS_ON(0));
        camera.request.is_unwanted = true;
        read_for_ms(1);
        assert_false(camera.desk.is_open);
        assert_said(IS_OFF);
    }
}

static void a_sleeping_camera_is_followed_through_a_replug_without_a_word(void **state)
{
    start_asleep();
    fake_unplug(&camera.desk, 0);
    read_for_ms(1000);
    camera.twin.port = camera.desk.port;
    camera.desk.port = 7;
    fake_plug(&camera.desk, 4);
    read_for_ms(1000);
    assert_int_equal(camera.desk.starts, 0);

    /* Only a program that has followed the camera can tell it from this twin in its old port. */
    fake_plug(&camera.twin, 6);
    read_for_ms(1000);
    camera.request.is_unwanted = false;
    assert_ptr_equal(read_for_ms(1000).sender, &camera.desk);
    assert_said(DESK_IS_ON(4));
}

static void a_camera_that_left_in_its_sleep_is_missed_on_waking_and_no_twin_stands_in(void **state)
{
    start_asleep();
    fake_plug(&camera.twin, 2);
    read_for_ms(1000);
    fake_unplug(&camera.desk, 0);
    read_for_ms(1000);
    assert_said_nothing();
    camera.request.is_unwanted = false;
    assert_int_equal(read_for_ms(5000).frames, 0);
    assert_said(UNPLUGGED(0));
}

/* ---- Switching ---- */

static void n_goes_round_the_cameras_and_closes_each_that_it_leaves(void **state)
{
    fake_plug(&camera.door, 2);
    fake_plug(&camera.twin, 4);
    start_reading();
    assert_ptr_equal(switch_cameras(1), &camera.door);
    assert_false(camera.desk.is_open);
    assert_ptr_equal(switch_cameras(1), &camera.twin);
    assert_ptr_equal(switch_cameras(1), &camera.desk);
    assert_said(NOW_USING(2, "Door") NOW_USING(4, "Desk") NOW_USING(0, "Desk"));

    assert_ptr_equal(switch_cameras(2), &camera.twin);
    assert_said(NOW_USING(4, "Desk"));
    assert_int_equal(camera.door.starts, 1);
}

static void n_stays_with_the_camera_if_no_other_is_real_and_free(void **state)
{
    camera.door.is_virtual = true;
    fake_plug(&camera.door, 2);
    start_reading();
    assert_ptr_equal(switch_cameras(1), &camera.desk);
    assert_said(ON_SCREEN "there is no other camera\n");

    camera.twin.is_busy = true;
    fake_plug(&camera.twin, 1);
    assert_ptr_equal(switch_cameras(1), &camera.desk);
    assert_said(ON_SCREEN "cannot open camera /dev/video1: it is busy; close the program that uses "
                          "it, which `sudo fuser -v /dev/video1` can name\n");
    assert_int_equal(camera.desk.starts, 1);

    camera.door.is_virtual = false;
    assert_ptr_equal(switch_cameras(1), &camera.door);
    assert_non_null(strstr(take_messages(), "can name\n" NOW_USING(2, "Door")));
}

static void n_leaves_an_unplugged_camera_for_good_even_for_one_with_its_number(void **state)
{
    start_reading();
    fake_unplug(&camera.desk, 0);
    read_for_ms(1000);
    fake_plug(&camera.door, 0);
    assert_ptr_equal(switch_cameras(1), &camera.door);
    fake_plug(&camera.desk, 2);
    assert_ptr_equal(read_for_ms(5000).sender, &camera.door);
    assert_said(UNPLUGGED(0) NOW_USING(0, "Door"));
}

static void n_does_not_wake_a_sleeping_camera(void **state)
{
    fake_plug(&camera.twin, 2);
    start_asleep();
    assert_null(switch_cameras(1));
    assert_said(ON_SCREEN "camera /dev/video2 (Desk) will be used\n");
    assert_int_equal(camera.twin.starts, 0);
    camera.request.is_unwanted = false;
    assert_ptr_equal(read_for_ms(1000).sender, &camera.twin);
    assert_said(DESK_IS_ON(2));
}

static int saved_by_serial(const void *user, const char *name, const char *serial, const char *path,
                           const char *controls[], int room)
{
    controls[0] = strcmp(serial, "TWO") == 0 ? "brightness=22" : "brightness=11";
    return 1;
}

static void each_camera_gets_its_own_saved_controls(void **state)
{
    camera.config.camera_controls = saved_by_serial;
    camera.twin.serial = "TWO";
    fake_plug(&camera.twin, 2);
    start_reading();
    switch_cameras(1);
    assert_said(NOW_USING(2, "Desk"));
    assert_int_equal(camera.desk.brightness, 11);
    assert_int_equal(camera.twin.brightness, 22);
}

static void n_goes_on_to_a_camera_that_lacks_a_requested_control(void **state)
{
    camera.config.controls[camera.config.control_count++] = "brightness=41";
    fake_plug(&camera.door, 2);
    start_reading();
    assert_ptr_equal(switch_cameras(1), &camera.door);
    assert_said("camera /dev/video2 has no control 'brightness' to set, nor any other; leave it "
                "out\n" NOW_USING(2, "Door"));

    camera.desk.brightness = 1;
    switch_cameras(1);
    assert_said(NOW_USING(0, "Desk"));
    assert_int_equal(camera.desk.brightness, 41);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        camera_test(opening_starts_the_camera_and_gives_its_mode),
        camera_test(a_camera_that_states_no_rate_counts_as_25_fps),
        camera_test(an_exotic_camera_goes_to_videoio_unless_that_is_ruled_out),
        camera_test(a_camera_that_cannot_be_used_gets_one_message_and_keeps_its_controls),
        camera_test(without_an_input_colour_comes_before_infrared_and_virtual_never),
        camera_test(a_control_that_fails_hides_no_later_one),
        camera_test(a_pause_delivers_nothing_drops_nothing_and_keeps_the_camera_running),
        camera_test(silence_counts_only_from_the_end_of_a_pause),
        camera_test(an_unplug_in_a_pause_is_seen_and_so_is_the_first_good_frame_after_it),
        camera_test(on_demand_the_lamp_is_on_only_while_frames_are_wanted),
        camera_test(a_sleeping_camera_is_followed_through_a_replug_without_a_word),
        camera_test(a_camera_that_left_in_its_sleep_is_missed_on_waking_and_no_twin_stands_in),
        camera_test(n_goes_round_the_cameras_and_closes_each_that_it_leaves),
        camera_test(n_stays_with_the_camera_if_no_other_is_real_and_free),
        camera_test(n_leaves_an_unplugged_camera_for_good_even_for_one_with_its_number),
        camera_test(n_does_not_wake_a_sleeping_camera),
        camera_test(each_camera_gets_its_own_saved_controls),
        camera_test(n_goes_on_to_a_camera_that_lacks_a_requested_control),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
