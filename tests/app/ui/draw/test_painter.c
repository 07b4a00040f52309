/* Layout, panes and overlays, without a display. */
#include "ui/draw/layout.h"
#include "ui/draw/painter.h"

#include <stdio.h>
#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static struct painter painter;

static int start(void **state)
{
    (void)state;
    return !painter_init(&painter);
}

static int finish(void **state)
{
    (void)state;
    painter_free(&painter);
    return 0;
}

static int area_of(struct rect rect)
{
    return rect.width * rect.height;
}

static void tiles_stay_inside_the_work_area_and_apart(void **state)
{
    (void)state;
    static const struct rect areas[] = {
        {0, 0, 1920, 1080}, {1920, 27, 1365, 741}, {0, 0, 1080, 1920}, {0, 0, 320, 200}};
    static const struct size pictures[] = {{1280, 720}, {640, 480}, {1, 1}, {16384, 1}, {1, 16384}};
    const struct borders borders = {1, 2, 28, 5};
    for (int n = 0; n < 4 * 5; n++) {
        struct rect area = areas[n / 5], outer[5];
        for (int i = 0; i < 5; i++) {
            struct rect inside = i < 4 ? layout_tile(area, borders, i, pictures[n % 5])
                                       : layout_window(area, borders, 4, pictures[n % 5]);
            assert_true(inside.width >= 100 && inside.height >= 50);
            outer[i] =
                (struct rect){inside.x - 1, inside.y - 28, inside.width + 3, inside.height + 33};
            assert_int_equal(area_of(rect_intersect(outer[i], area)), area_of(outer[i]));
            for (int j = 0; i < 4 && j < i; j++)
                assert_int_equal(area_of(rect_intersect(outer[i], outer[j])), 0);
        }
    }
}

static uint8_t white[30 * 40 * 3];

static struct scene white_scene(camsieve_format format)
{
    struct scene scene = {.pane_count = MAX_PANES};
    memset(white, 255, sizeof white);
    assert_int_equal(camsieve_chain_parse("grey,sobel", &scene.chain, NULL), CAMSIEVE_OK);
    for (int i = 0; i < MAX_PANES; i++) {
        scene.panes[i].stage = i < 2 ? i : 2;
        assert_int_equal(camsieve_frame_wrap(format, 40, 30, (uint8_t *[]){white},
                                             (size_t[]){40 * 3}, NULL, NULL, &scene.panes[i].frame),
                         CAMSIEVE_OK);
    }
    return scene;
}

static const struct bitmap *paint(const struct scene *scene, struct size size, int pane_count,
                                  const struct overlay *overlay)
{
    assert_true(painter_paint(&painter, size, scene, (struct pane_range){0, pane_count}, overlay));
    return &painter.picture;
}

static void bars_are_black_and_grey_stays_grey(void **state)
{
    (void)state;
    struct scene scene = white_scene(CAMSIEVE_FORMAT_GREY);
    const uint8_t *memory = paint(&scene, (struct size){160, 120}, 1, &(struct overlay){0})->pixels;
    const struct bitmap *canvas = paint(&scene, (struct size){160, 60}, 1, &(struct overlay){0});
    assert_ptr_equal(canvas->pixels, memory);
    assert_int_equal(canvas->channels, 1);
    for (int y = 0; y < 60; y++)
        for (int x = 0; x < 160; x++)
            assert_int_equal(*bitmap_at(canvas, x, y), x >= 40 && x < 120 ? 255 : 0);
    scene_release(&scene);
}

static void a_frame_that_fills_a_bare_window_is_not_copied(void **state)
{
    (void)state;
    struct scene scene = white_scene(CAMSIEVE_FORMAT_BGR);
    const struct size size = {40, 30};
    assert_ptr_equal(paint(&scene, size, 1, &(struct overlay){.marks_output = true})->pixels,
                     white);
    assert_ptr_not_equal(paint(&scene, size, 1, &(struct overlay){.hint = true})->pixels, white);
    assert_true(painter_paint(&painter, size, &scene, (struct pane_range){MAX_PANES - 1, 1},
                              &(struct overlay){.marks_output = true}));
    assert_ptr_not_equal(painter.picture.pixels, white);
    scene_release(&scene);
}

static void a_pane_in_its_own_size_keeps_every_pixel(void **state)
{
    (void)state;
    struct scene scene = white_scene(CAMSIEVE_FORMAT_GREY);
    for (size_t i = 0; i < sizeof white; i++)
        white[i] = (uint8_t)(i * 7);
    /* The recording's mark makes the canvas BGR. No text reaches the pane's first row. */
    const struct bitmap *canvas =
        paint(&scene, (struct size){40, 400}, 1, &(struct overlay){.recording = "REC"});
    assert_int_equal(canvas->channels, 3);
    for (int x = 0; x < 40; x++)
        for (int c = 0; c < 3; c++)
            assert_int_equal(bitmap_at(canvas, x, 185)[c], white[x]);
    scene_release(&scene);
}

static void overlays_fit_any_window_and_leave_the_frames_alone(void **state)
{
    (void)state;
    struct overlay overlay = {"waiting", "", "a\nb", "● REC", "PAUSED\n", true, true, true};
    snprintf(overlay.notice, sizeof overlay.notice, "%%s 5 µs é \xff\x80 %0230d\xe2\x80", 0);
    struct scene scene = white_scene(CAMSIEVE_FORMAT_BGR);
    static const struct size sizes[] = {{1, 1}, {3, 200}, {200, 3}, {40, 30}, {641, 361}};
    for (int i = 0; i < 5; i++)
        for (int panes = 1; panes <= MAX_PANES; panes *= 2)
            paint(&scene, sizes[i], panes, &overlay);
    for (size_t i = 0; i < sizeof white; i++)
        assert_int_equal(white[i], 255);
    scene_release(&scene);
}

static void text_is_utf8(void **state)
{
    (void)state;
    if (!painter.font)
        skip();
    assert_int_equal(font_measure(painter.font, 20, "é", 2),
                     font_measure(painter.font, 20, "e", 1));
    assert_true(font_measure(painter.font, 40, "e", 1) > font_measure(painter.font, 20, "e", 1));
}

static void titles_follow_the_stages(void **state)
{
    (void)state;
    struct scene scene = white_scene(CAMSIEVE_FORMAT_GREY);
    char title[64];
    painter_title(&scene, (struct pane_range){0, 4}, title, sizeof title);
    assert_string_equal(title, "Source | Greyscale | Sobel | Result - camsieve");
    painter_title(&scene, (struct pane_range){2, 1}, title, sizeof title);
    assert_string_equal(title, "Sobel - camsieve");
    scene_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_stay_inside_the_work_area_and_apart),
        cmocka_unit_test(a_frame_that_fills_a_bare_window_is_not_copied),
        cmocka_unit_test(a_pane_in_its_own_size_keeps_every_pixel),
        cmocka_unit_test(bars_are_black_and_grey_stays_grey),
        cmocka_unit_test(overlays_fit_any_window_and_leave_the_frames_alone),
        cmocka_unit_test(text_is_utf8),
        cmocka_unit_test(titles_follow_the_stages),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
