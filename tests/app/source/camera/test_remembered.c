/* A run that starts from the camera, the mode and the controls of an earlier one. */
#include "fixture.h"
#include "source/camera/camera.h"
#include "source/registry/registry.h"

#include <string.h>

#define MISSES_DESK                                                                                \
    ON_SCREEN "the camera of last time, Desk, is not there; plug it in, or press n for another\n"

/* Run once with `desk`, and remember it as small and dark. */
static void remember_desk(void)
{
    static char id[CAMERA_ID_SIZE];
    start_reading();
    memcpy(id, described()->lasting_id, sizeof id);
    end_run();
    camera.desk.starts = 0;
    camera.config.input = NULL;
    camera.config.remembered = (struct remembered_camera){id, "320x240@10", {"brightness=9"}, 1};
}

static const struct fake_camera *resume(void)
{
    assert_int_equal(source_open(&camera.config, &camera.source), STATUS_OK);
    assert_ptr_equal(camera.source->driver, &camera_source);
    return read_for_ms(2000).sender;
}

static void it_is_found_under_another_number_and_on_another_port(void **state)
{
    camera.desk.name = "D\xc3sk #1 @\thome!";
    remember_desk();
    assert_null(strpbrk(camera.config.remembered.lasting_id, "\xc3\t"));
    camera.desk.port = 9;
    fake_plug(&camera.desk, 4);
    fake_plug(&camera.door, 0);
    assert_ptr_equal(resume(), &camera.desk);
    assert_int_equal(camera.desk.width, 320);
    assert_int_equal(camera.desk.brightness, 9);
    assert_string_equal(described()->chosen_mode, "320x240@10");
    assert_true(described_control("brightness")->is_chosen);
    take_messages();
}

static void a_mode_or_a_control_that_it_no_longer_has_is_passed_over_in_silence(void **state)
{
    camera.desk.has_gain = true;
    remember_desk();
    const char *id = camera.config.remembered.lasting_id;
    camera.config.remembered = (struct remembered_camera){
        id, "330x240", {"zoom=2", "brightness=999", "gain=20", "", "brightness=5"}, 5};
    assert_ptr_equal(resume(), &camera.desk);
    assert_said("camera /dev/video0 (Desk)" MODE);
    assert_int_equal(camera.desk.brightness, 5);
}

static int saved_brightness(const void *user, const char *name, const char *serial,
                            const char *path, const char *controls[], int room)
{
    controls[0] = "brightness=11";
    return 1;
}

static void its_controls_win_over_saved_ones_and_no_other_camera_gets_them(void **state)
{
    camera.config.camera_controls = saved_brightness;
    remember_desk();
    fake_plug(&camera.twin, 2);
    assert_ptr_equal(resume(), &camera.desk);
    assert_int_equal(camera.desk.brightness, 9);
    assert_ptr_equal(switch_cameras(1), &camera.twin);
    assert_int_equal(camera.twin.brightness, 11);
    assert_int_equal(camera.twin.width, 640);
    assert_false(described_control("brightness")->is_chosen);
    take_messages();
}

static void an_input_and_a_typed_control_win(void **state)
{
    remember_desk();
    fake_plug(&camera.twin, 2);
    camera.config.input = "2";
    camera.config.controls[camera.config.control_count++] = "brightness=41";
    assert_ptr_equal(resume(), &camera.twin);
    assert_int_equal(camera.twin.width, 640);
    assert_ptr_equal(switch_cameras(1), &camera.desk);
    assert_int_equal(camera.desk.width, 320);
    assert_int_equal(camera.desk.brightness, 41);
    take_messages();
}

static void so_does_a_kind_of_capture_that_cannot_read_it(void **state)
{
    camera.config.input = NULL;
    camera.config.remembered.lasting_id = "pipewire:front";
    camera.config.capture = CAPTURE_V4L2;
    assert_ptr_equal(resume(), &camera.desk);
    take_messages();
}

static void while_it_is_absent_no_other_camera_is_opened_nor_the_demo_played(void **state)
{
    remember_desk();
    fake_plug(&camera.door, 0);
    assert_null(resume());
    assert_int_equal(read_for_ms(60000).frames, 0);
    assert_int_equal(camera.door.starts, 0);
    assert_string_equal(described()->lasting_id, "");
    assert_said(MISSES_DESK);

    fake_plug(&camera.desk, 2);
    assert_ptr_equal(read_for_ms(1000).sender, &camera.desk);
    assert_int_equal(camera.desk.brightness, 9);
    assert_said(ON_SCREEN "camera /dev/video2 (Desk)" SMALL_MODE);
}

static void a_twin_that_was_there_beside_it_does_not_stand_in_until_n(void **state)
{
    fake_plug(&camera.twin, 2);
    remember_desk();
    fake_unplug(&camera.desk, 0);
    assert_null(resume());
    assert_ptr_equal(switch_cameras(1), &camera.twin);
    assert_int_equal(camera.twin.brightness, 128);
    assert_said(MISSES_DESK NOW_USING(2, "Desk"));
}

static void one_that_is_busy_is_waited_for_with_one_message(void **state)
{
    remember_desk();
    camera.desk.is_busy = true;
    assert_null(resume());
    read_for_ms(10000);
    assert_said(ON_SCREEN "cannot open camera /dev/video0: it is busy; close the program that uses "
                          "it, which `sudo fuser -v /dev/video0` can name; waiting for it, or "
                          "press n for another\n");
    camera.desk.is_busy = false;
    assert_ptr_equal(read_for_ms(1000).sender, &camera.desk);
    take_messages();
}

static void a_mode_that_no_longer_starts_leaves_the_way_open_to_another(void **state)
{
    remember_desk();
    camera.desk.start_fault = "no bandwidth";
    camera.desk.fault_width = 320;
    assert_null(resume());
    assert_changes(CAMERA_MODE, "auto");
    assert_ptr_equal(read_for_ms(1000).sender, &camera.desk);
    assert_said(ON_SCREEN
                "cannot open camera /dev/video0: no bandwidth; waiting for it, or press n "
                "for another\n" NOW_USING(0, "Desk"));
}

static void on_demand_it_stays_dark_and_is_described_with_what_it_will_get(void **state)
{
    remember_desk();
    camera.config.on_demand = camera.request.is_unwanted = true;
    assert_null(resume());
    assert_int_equal(camera.desk.starts, 0);
    assert_int_equal(described_control("brightness")->value, 9);
    take_messages();
}

static void a_virtual_camera_is_not_remembered(void **state)
{
    camera.desk.is_virtual = true;
    start_reading();
    assert_string_equal(described()->current.id, "/dev/video0");
    assert_string_equal(described()->lasting_id, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        camera_test(it_is_found_under_another_number_and_on_another_port),
        camera_test(a_mode_or_a_control_that_it_no_longer_has_is_passed_over_in_silence),
        camera_test(its_controls_win_over_saved_ones_and_no_other_camera_gets_them),
        camera_test(an_input_and_a_typed_control_win),
        camera_test(so_does_a_kind_of_capture_that_cannot_read_it),
        camera_test(while_it_is_absent_no_other_camera_is_opened_nor_the_demo_played),
        camera_test(a_twin_that_was_there_beside_it_does_not_stand_in_until_n),
        camera_test(one_that_is_busy_is_waited_for_with_one_message),
        camera_test(a_mode_that_no_longer_starts_leaves_the_way_open_to_another),
        camera_test(on_demand_it_stays_dark_and_is_described_with_what_it_will_get),
        camera_test(a_virtual_camera_is_not_remembered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
