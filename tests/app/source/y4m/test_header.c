/* The line that opens a Y4M stream. */
#include "source/y4m/header.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static struct y4m_header parse(const char *line)
{
    struct y4m_header header;
    struct fault fault;
    if (!y4m_parse_header(line, &header, &fault))
        fail_msg("%s: %s", line, fault.text);
    return header;
}

static void y4m_tags_come_in_any_order(void **state)
{
    const struct y4m_header header =
        parse("YUV4MPEG2 XCOLORRANGE=FULL C422p10 It  A0:0 F30000:1001 H3 XYSCSS=422P10 W16384 ");
    assert_int_equal(header.width, 16384);
    assert_int_equal(header.height, 3);
    assert_int_equal(header.rate.frames, 30000);
    assert_int_equal(header.rate.seconds, 1001);
    assert_int_equal(header.format, AV_PIX_FMT_YUV422P10LE);
    assert_int_equal(header.range, AVCOL_RANGE_JPEG);
}

static void y4m_has_defaults(void **state)
{
    const struct y4m_header header = parse("YUV4MPEG2 W1 H1 F0:0");
    assert_int_equal(header.rate.frames / header.rate.seconds, 25);
    assert_int_equal(header.format, AV_PIX_FMT_YUV420P);
    assert_int_equal(header.range, AVCOL_RANGE_UNSPECIFIED);
}

static void the_tail_of_a_long_y4m_comment_is_no_tag(void **state)
{
    char line[200] = "YUV4MPEG2 W2 H2 X";
    memset(line + strlen(line), 'W', 150);
    assert_int_equal(parse(line).width, 2);
}

static void bad_y4m_headers_name_their_fault(void **state)
{
    static const char *const cases[][2] = {
        {"", "not Y4M"},
        {"YUV4MPEG2 W4", "lacks the width (W) or the height (H)"},
        {"YUV4MPEG2 W0 H4", "size: W0"},
        {"YUV4MPEG2 W-4 H4", "size: W-4"},
        {"YUV4MPEG2 W4 H4x", "size: H4x"},
        {"YUV4MPEG2 W4 H4 F30", "frame rate: F30"},
        {"YUV4MPEG2 W4 H4 F4294967326:1", "frame rate"},
        {"YUV4MPEG2 W4 H4 F1:2147483647", "frame rate"},
        {"YUV4MPEG2 W4 H4 C420p11", "colour layout: C420p11"},
        {"YUV4MPEG2 W16385 H1", "16384 pixels a side"},
        {"YUV4MPEG2 W4294967300 H99999999999999999999999", "16384 pixels a side"},
        {"YUV4MPEG2 W16384 H8193", "limit of 2^27"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct fault fault;
        assert_false(y4m_parse_header(cases[i][0], &(struct y4m_header){0}, &fault));
        if (!strstr(fault.text, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], fault.text);
    }
    assert_int_equal(parse("YUV4MPEG2 W16384 H8192").height, 8192);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(y4m_tags_come_in_any_order),
        cmocka_unit_test(y4m_has_defaults),
        cmocka_unit_test(the_tail_of_a_long_y4m_comment_is_no_tag),
        cmocka_unit_test(bad_y4m_headers_name_their_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
