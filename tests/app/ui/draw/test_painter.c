/* Panes and overlays, without a display. */
#include "ui/draw/layout.h"
#include "ui/draw/painter.h"
#include "ui/keys/keys.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static struct painter painter;

static int start(void **state)
{
    (void)state;
    painter_init(&painter, 1);
    return 0;
}

static int finish(void **state)
{
    (void)state;
    painter_free(&painter);
    return 0;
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
    const struct painting painting = {size, scene, .pane_count = pane_count};
    assert_true(painter_paint(&painter, &painting, overlay));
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
    assert_true(painter_paint(&painter, &(struct painting){size, &scene, MAX_PANES - 1, 1, NULL},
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
    struct overlay overlay = {"waiting", "",   "a\nb", "● REC",         "PAUSED\n",
                              true,      true, true,   .countdown = 10, .button_opacity = 100};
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

/* The smallest rectangle that holds all that is not black. */
static struct rect inked_part(const struct bitmap *bitmap)
{
    int left = bitmap->width, top = bitmap->height, right = 0, bottom = 0;
    for (int y = 0; y < bitmap->height; y++) {
        for (int x = 0; x < bitmap->width; x++) {
            if (*bitmap_at(bitmap, x, y)) {
                left = MIN(left, x);
                top = MIN(top, y);
                right = MAX(right, x + 1);
                bottom = y + 1;
            }
        }
    }
    assert_true(right > left);
    return (struct rect){left, top, right - left, bottom - top};
}

static struct rect place_of(struct overlay overlay, struct size size)
{
    if (!painter.has_font)
        skip();
    return inked_part(paint(&(struct scene){.pane_count = 1}, size, 1, &overlay));
}

static void the_help_fits_any_window_and_leaves_out_what_cannot_act(void **state)
{
    (void)state;
    static const struct size sizes[] = {{400, 260}, {260, 700}, {960, 270}, {1280, 720}};
    for (int i = 0; i < 4; i++) {
        struct rect help = place_of((struct overlay){.help = true}, sizes[i]);
        assert_true(help.x > 0 && help.x + help.width < sizes[i].width);
        assert_true(help.y > 0 && help.y + help.height < sizes[i].height);
    }
    int height = place_of((struct overlay){.help = true}, sizes[3]).height;
    struct overlay without = {.help = true, .lacking = KEY_NEEDS_CUDA};
    assert_true(place_of(without, sizes[3]).height < height);
}

static void overlays_follow_the_scale(void **state)
{
    (void)state;
    const struct overlay overlay = {.notice = "look: studio"};
    struct rect plain = place_of(overlay, (struct size){640, 360});
    painter.scale = 2;
    struct rect doubled = place_of(overlay, (struct size){1280, 720});
    painter.scale = 1;
    assert_in_range(doubled.width, 2 * plain.width - 12, 2 * plain.width + 12);
    assert_in_range(doubled.height, 2 * plain.height - 4, 2 * plain.height + 4);
}

static void a_notice_leaves_the_labels_readable(void **state)
{
    (void)state;
    enum { LABELS_Y = 300, LABELS_BYTES = 24 * 400 }; /* the panes end at row 330 */
    static uint8_t labels[LABELS_BYTES];
    const struct size size = {400, 360};
    struct scene scene = white_scene(CAMSIEVE_FORMAT_GREY);
    const struct bitmap *canvas = paint(&scene, size, MAX_PANES, &(struct overlay){0});
    memcpy(labels, bitmap_at(canvas, 0, LABELS_Y), sizeof labels);
    canvas = paint(&scene, size, MAX_PANES, &(struct overlay){.notice = "view: grid"});
    assert_memory_equal(labels, bitmap_at(canvas, 0, LABELS_Y), sizeof labels);
    scene_release(&scene);
}

static void the_button_and_the_countdown_lie_where_they_should(void **state)
{
    (void)state;
    const struct size size = {640, 360};
    struct rect drawn = place_of((struct overlay){.button_opacity = SPRITE_OPAQUE}, size);
    struct rect button = painter_button_place(&painter, size);
    assert_memory_equal(&drawn, &button, sizeof drawn);

    struct scene scene = white_scene(CAMSIEVE_FORMAT_GREY);
    memset(white, 0, sizeof white);
    const struct painting last = {size, &scene, MAX_PANES - 1, 1, NULL};
    assert_true(painter_paint(&painter, &last, &(struct overlay){.countdown = 3}));
    struct rect disc = inked_part(&painter.picture);
    assert_true(disc.height > size.height / 3);
    assert_in_range(2 * disc.x + disc.width, size.width - 2, size.width + 2);
    scene_release(&scene);
}

static void text_is_laid_out_only_when_it_changes(void **state)
{
    (void)state;
    if (!painter.has_font)
        skip();
    struct overlay overlay = {"waiting",           "notice", "rates", "REC", "PAUSED", true,
                              .marks_output = true};
    struct scene scene = white_scene(CAMSIEVE_FORMAT_BGR);
    uint64_t misses = 0;
    for (int frame = 0; frame < 4; frame++) {
        overlay.help = frame % 2;
        overlay.button_opacity = 200 - frame;
        paint(&scene, (struct size){640, 360}, MAX_PANES, &overlay);
        if (frame == 1)
            misses = painter.sprites.misses;
    }
    assert_int_equal(painter.sprites.misses, misses);
    strcpy(overlay.notice, "another notice");
    paint(&scene, (struct size){640, 360}, MAX_PANES, &overlay);
    assert_int_equal(painter.sprites.misses, misses + 1);
    scene_release(&scene);
}

static void the_panel_lies_beside_the_result_and_no_overlay_reaches_it(void **state)
{
    (void)state;
    static uint8_t blue[30][8][3];
    memset(blue, 77, sizeof blue);
    const struct bitmap panel = {blue[0][0], sizeof blue[0], 8, 30, 3};
    struct scene scene = white_scene(CAMSIEVE_FORMAT_GREY);
    const struct painting painting = {{40, 30}, &scene, 0, 1, &panel};
    assert_true(painter_paint(&painter, &painting, &(struct overlay){0}));
    assert_int_equal(painter.picture.width, 48);
    for (int y = 0; y < 30; y++)
        assert_memory_equal(bitmap_at(&painter.picture, 0, y), white, 40 * 3);

    assert_true(painter_paint(&painter, &painting, &(struct overlay){.hint = true, .help = true}));
    for (int y = 0; y < 30; y++)
        assert_memory_equal(bitmap_at(&painter.picture, 40, y), blue[y], sizeof blue[y]);
    scene_release(&scene);
}

static void titles_follow_the_stages(void **state)
{
    (void)state;
    struct scene scene = white_scene(CAMSIEVE_FORMAT_GREY);
    char title[64];
    painter_title(&(struct painting){.scene = &scene, .pane_count = 4}, title, sizeof title);
    assert_string_equal(title, "Source | Greyscale | Sobel | Result - camsieve");
    painter_title(&(struct painting){.scene = &scene, 2, 1}, title, sizeof title);
    assert_string_equal(title, "Sobel - camsieve");
    painter_title(&(struct painting){.scene = &scene, 3, 1}, title, sizeof title);
    assert_string_equal(title, "Result (output) - camsieve");
    scene_release(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_frame_that_fills_a_bare_window_is_not_copied),
        cmocka_unit_test(a_pane_in_its_own_size_keeps_every_pixel),
        cmocka_unit_test(bars_are_black_and_grey_stays_grey),
        cmocka_unit_test(overlays_fit_any_window_and_leave_the_frames_alone),
        cmocka_unit_test(the_help_fits_any_window_and_leaves_out_what_cannot_act),
        cmocka_unit_test(overlays_follow_the_scale),
        cmocka_unit_test(a_notice_leaves_the_labels_readable),
        cmocka_unit_test(the_button_and_the_countdown_lie_where_they_should),
        cmocka_unit_test(text_is_laid_out_only_when_it_changes),
        cmocka_unit_test(the_panel_lies_beside_the_result_and_no_overlay_reaches_it),
        cmocka_unit_test(titles_follow_the_stages),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
