/* Where lines of text are broken, and that any bytes are taken as plain text. */
#include "ui/draw/pen.h"

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static const struct lettering plain = {14, false, 0xffffff};

static double width_of(const char *text)
{
    if (!pen_has_font())
        skip();
    PangoLayout *layout = pen_lay_out(text, plain, 0);
    double width = pen_text_width(layout);
    g_object_unref(layout);
    return width;
}

/* The lines as they are shown, with a | after each. The caller frees them. */
static char *lines_of(const char *text, double room_px)
{
    PangoLayout *layout = pen_lay_out(text, plain, room_px);
    assert_true(room_px == 0 || pen_text_width(layout) <= room_px + 1);
    GString *lines = g_string_new(NULL);
    for (int i = 0; i < pango_layout_get_line_count(layout); i++) {
        const PangoLayoutLine *line = pango_layout_get_line_readonly(layout, i);
        g_string_append_len(lines, pango_layout_get_text(layout) + line->start_index, line->length);
        g_string_append_c(lines, '|');
    }
    g_object_unref(layout);
    return g_string_free(lines, FALSE);
}

static void expect_lines(const char *text, double room_px, const char *expected)
{
    char *lines = lines_of(text, room_px);
    assert_string_equal(lines, expected);
    g_free(lines);
}

static void no_word_that_fits_a_line_is_broken(void **state)
{
    (void)state;
    const char *text = "no model in /usr/share/models; try --model-dir or grey,box=3,sobel now";
    for (int room_px = (int)width_of("/usr/share/models;") + 1; room_px < 600; room_px += 7) {
        char *lines = lines_of(text, room_px);
        assert_string_equal(g_strchomp(g_strdelimit(lines, "|", ' ')), text);
        g_free(lines);
    }
    expect_lines("one two three\n\nfour", width_of("one two") + 1, "one two|three||four|");
}

static void a_long_chain_or_path_is_broken_after_a_comma_or_a_slash(void **state)
{
    (void)state;
    expect_lines("is temperature=20,saturation=1.25,contrast=1.125",
                 width_of("is temperature=20,") + 1,
                 "is temperature=20,|saturation=1.25,|contrast=1.125|");
    expect_lines("saved /home/someone/camsieve-2026-01.png", width_of("camsieve-2026-01.png") + 1,
                 "saved /home/|someone/|camsieve-2026-01.png|");
}

static void a_word_that_fits_no_line_loses_and_gains_nothing(void **state)
{
    (void)state;
    expect_lines("mmmmmmmm", width_of("mmm") + 1, "mmm|mmm|mm|");
}

static void text_is_plain_and_need_not_be_utf8(void **state)
{
    (void)state;
    assert_true(width_of("<b>e</b>") > 2 * width_of("e"));
    assert_true(width_of("é") < 1.5 * width_of("e"));
    expect_lines("<b>%s &amp; \xff a\xe2\x80", 1000, "<b>%s &amp; \ufffd a\ufffd\ufffd|");
    expect_lines("", 100, "|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_word_that_fits_a_line_is_broken),
        cmocka_unit_test(a_long_chain_or_path_is_broken_after_a_comma_or_a_slash),
        cmocka_unit_test(a_word_that_fits_no_line_loses_and_gains_nothing),
        cmocka_unit_test(text_is_plain_and_need_not_be_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
