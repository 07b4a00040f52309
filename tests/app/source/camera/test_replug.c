/* A camera that is unplugged: how it is found again, and never mistaken for another. */
#include "fixture.h"

#include <errno.h>

#define STILL_WAITING ON_SCREEN "still waiting for camera /dev/video0: "
#define FORBIDDEN "Permission denied; run `sudo usermod -aG video $USER` and log in again\n"

static void unplug_desk(void)
{
    fake_unplug(&camera.desk, 0);
    assert_int_equal(read_for_ms(1000).frames, 0);
    assert_said(UNPLUGGED(0));
}

/* The camera whose frames come in the next two seconds, or NULL. */
static const struct fake_camera *sender(void)
{
    return read_for_ms(2000).sender;
}

static void an_unplug_closes_the_camera_and_each_absence_is_said_once(void **state)
{
    start_reading();
    for (int round = 1; round <= 3; round++) {
        unplug_desk();
        assert_false(camera.desk.is_open);
        assert_string_equal(caption(), "The camera is unplugged; waiting…");
        assert_int_equal(read_for_ms(30000).dropped, 0);
        assert_said_nothing();

        fake_plug(&camera.desk, 0);
        assert_true(read_for_ms(500).frames > 0);
        assert_said(DESK_IS_BACK(0));
        assert_string_equal(caption(), "");
        assert_int_equal(camera.desk.starts, 1 + round);
    }
}

static void a_device_file_that_goes_late_is_an_unplug_and_no_failure(void **state)
{
    start_reading();
    fake_unplug(&camera.desk, 200);
    read_for_ms(1000);
    assert_said(UNPLUGGED(0));
}

static void a_replug_between_two_reads_is_seen(void **state)
{
    start_reading();
    fake_plug(&camera.desk, 0);
    assert_ptr_equal(sender(), &camera.desk);
    assert_said(UNPLUGGED(0) DESK_IS_BACK(0));
}

static void the_requested_controls_are_set_again_after_a_replug(void **state)
{
    camera.config.controls[camera.config.control_count++] = "brightness=41";
    start_reading();
    assert_int_equal(camera.desk.brightness, 41);
    unplug_desk();
    fake_plug(&camera.desk, 4);
    read_for_ms(1000);
    assert_int_equal(camera.desk.brightness, 41);
    assert_said(DESK_IS_BACK(4));
}

/* ---- Which camera it is ---- */

static void any_port_and_any_number_will_do_but_no_other_model(void **state)
{
    start_reading();
    unplug_desk();
    camera.door.name = camera.desk.name;
    camera.door.port = camera.desk.port;
    fake_plug(&camera.door, 0);
    assert_null(sender());

    camera.desk.port = 7;
    fake_plug(&camera.desk, 6);
    assert_ptr_equal(sender(), &camera.desk);
    assert_said(DESK_IS_BACK(6));
}

static void a_twin_that_was_there_is_never_taken_even_if_it_is_replugged(void **state)
{
    fake_plug(&camera.twin, 2);
    start_reading();
    unplug_desk();
    assert_null(sender());
    fake_unplug(&camera.twin, 0);
    assert_null(sender());
    fake_plug(&camera.twin, 0);
    assert_null(sender());

    fake_plug(&camera.desk, 2);
    assert_ptr_equal(sender(), &camera.desk);
    assert_said(DESK_IS_BACK(2));
    assert_int_equal(camera.twin.starts, 0);
}

static void nor_is_it_if_the_camera_goes_before_its_first_frame(void **state)
{
    fake_plug(&camera.twin, 2);
    assert_int_equal(try_to_open(), STATUS_OK);
    take_messages();
    unplug_desk();
    assert_null(sender());
}

static void nor_is_a_twin_that_came_during_the_run(void **state)
{
    start_reading();
    fake_plug(&camera.twin, 2);
    assert_ptr_equal(sender(), &camera.desk);
    unplug_desk();
    assert_null(sender());
}

static void nor_is_one_that_came_back_together_with_the_camera(void **state)
{
    start_reading();
    unplug_desk();
    fake_plug(&camera.twin, 0);
    fake_plug(&camera.desk, 2);
    camera.desk.open_error = EACCES;
    read_for_ms(250);
    fake_unplug(&camera.desk, 0);
    assert_null(sender());
}

static void a_twin_that_had_left_is_forgotten(void **state)
{
    fake_plug(&camera.twin, 2);
    start_reading();
    fake_unplug(&camera.twin, 0);
    read_for_ms(1000);
    unplug_desk();
    camera.desk.port = camera.twin.port;
    fake_plug(&camera.desk, 0);
    assert_ptr_equal(sender(), &camera.desk);
    assert_said(DESK_IS_BACK(0));
}

static void of_two_new_twins_the_one_in_the_old_port_is_taken(void **state)
{
    start_reading();
    unplug_desk();
    fake_plug(&camera.twin, 0);
    fake_plug(&camera.desk, 2);
    assert_ptr_equal(sender(), &camera.desk);
    assert_said(DESK_IS_BACK(2));
}

static void with_a_serial_number_only_that_camera_is_taken(void **state)
{
    camera.desk.serial = "ONE";
    start_reading();
    unplug_desk();
    camera.twin.port = camera.desk.port;
    fake_plug(&camera.twin, 0);
    assert_null(sender());
    camera.twin.serial = "TWO";
    fake_plug(&camera.twin, 0);
    assert_null(sender());

    camera.desk.port = 7;
    fake_plug(&camera.desk, 4);
    assert_ptr_equal(sender(), &camera.desk);
    assert_said(DESK_IS_BACK(4));
}

/* ---- A camera that is back, and refuses ---- */

static void a_refusal_for_a_moment_after_a_replug_is_not_said(void **state)
{
    start_reading();
    for (int round = 0; round < 3; round++) {
        unplug_desk();
        fake_plug(&camera.desk, 0);
        camera.desk.open_error = EACCES;
        assert_int_equal(read_for_ms(750).frames, 0);
        camera.desk.open_error = 0;
        assert_ptr_equal(sender(), &camera.desk);
        assert_said(DESK_IS_BACK(0));
    }
}

static void each_reason_for_a_lasting_refusal_is_said_once(void **state)
{
    start_reading();
    unplug_desk();
    fake_plug(&camera.desk, 0);
    camera.desk.open_error = EACCES;
    read_for_ms(1000);
    assert_said(STILL_WAITING FORBIDDEN);
    assert_string_equal(caption(), "The camera has failed; trying again…");
    read_for_ms(60000);
    assert_said_nothing();

    camera.desk.open_error = 0;
    camera.desk.start_fault = "USB has no bandwidth left for it";
    read_for_ms(60000);
    assert_said(STILL_WAITING "USB has no bandwidth left for it\n");
    assert_false(camera.desk.is_open);

    camera.desk.start_fault = NULL;
    assert_ptr_equal(sender(), &camera.desk);
    assert_said(DESK_IS_BACK(0));
}

static void the_same_refusal_is_said_again_after_another_unplug(void **state)
{
    start_reading();
    camera.desk.open_error = EACCES;
    for (int round = 0; round < 2; round++) {
        unplug_desk();
        fake_plug(&camera.desk, 0);
        read_for_ms(2000);
        assert_said(STILL_WAITING FORBIDDEN);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        camera_test(an_unplug_closes_the_camera_and_each_absence_is_said_once),
        camera_test(a_device_file_that_goes_late_is_an_unplug_and_no_failure),
        camera_test(a_replug_between_two_reads_is_seen),
        camera_test(the_requested_controls_are_set_again_after_a_replug),
        camera_test(any_port_and_any_number_will_do_but_no_other_model),
        camera_test(a_twin_that_was_there_is_never_taken_even_if_it_is_replugged),
        camera_test(nor_is_it_if_the_camera_goes_before_its_first_frame),
        camera_test(nor_is_a_twin_that_came_during_the_run),
        camera_test(nor_is_one_that_came_back_together_with_the_camera),
        camera_test(a_twin_that_had_left_is_forgotten),
        camera_test(of_two_new_twins_the_one_in_the_old_port_is_taken),
        camera_test(with_a_serial_number_only_that_camera_is_taken),
        camera_test(a_refusal_for_a_moment_after_a_replug_is_not_said),
        camera_test(each_reason_for_a_lasting_refusal_is_said_once),
        camera_test(the_same_refusal_is_said_again_after_another_unplug),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
