/* Double clicks are told by the server's time and by the place on the screen. */
#include "ui/x11/mouse.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static bool repeats(struct mouse *mouse, Time time_ms, int screen_x, int window_x)
{
    XEvent event = {.xbutton = {ButtonPress, .time = time_ms, .x = window_x, .x_root = screen_x,
                                .button = Button1}};
    struct input input, release;
    assert_true(mouse_read(mouse, &event, &input));
    event.type = ButtonRelease;
    assert_true(mouse_read(mouse, &event, &release));
    return input.is_repeat;
}

static void a_double_click_is_known_though_the_window_has_moved(void **state)
{
    struct mouse mouse = {0};
    assert_false(repeats(&mouse, 100, 0, 0));
    assert_true(repeats(&mouse, 499, 2, 300));
    assert_false(repeats(&mouse, 899, 2, 300));
    assert_false(repeats(&mouse, 900, 20, 300));

    XEvent away = {.xmotion = {MotionNotify, .x_root = 90}};
    assert_true(mouse_read(&mouse, &away, &(struct input){0}));
    assert_false(repeats(&mouse, 901, 20, 300));

    assert_false(repeats(&mouse, UINT32_MAX, 20, 300));
    assert_true(repeats(&mouse, 50, 20, 300));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_double_click_is_known_though_the_window_has_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
