/* The reference itself, against answers worked out from the pixel rules with pencil arithmetic. */
#include "gpu/support/harness.h"
#include "reference.h"

#include <math.h>

typedef struct example {
    const char *chain, *format;
    int width, height;
    uint8_t input[12];
    size_t result_bytes;
    uint8_t result[12];
    const char *limited_matrix; /* NULL for full-range BT.601 */
} example;

static void check_examples(const example *examples, int count)
{
    for (const example *e = examples; e < examples + count; e++) {
        ref_source source = {
            .format = ref_format_named(e->format),
            .matrix = ref_matrix_named(e->limited_matrix ? e->limited_matrix : "bt601"),
            .full_range = !e->limited_matrix,
            .width = e->width,
            .height = e->height,
        };
        const uint8_t *next = e->input;
        for (int p = 0; p < REF_MAX_PLANES; p++) {
            source.planes[p] = next;
            source.strides[p] = ref_row_bytes(source.format, p, e->width);
            next += source.strides[p] * ref_rows(source.format, p, e->height);
        }
        ref_chain chain;
        assert_true(ref_chain_parse(e->chain, &chain));
        ref_image result = ref_chain_run(&chain, &source);
        assert_int_equal(ref_image_bytes(&result), e->result_bytes);
        assert_memory_equal(result.pixels, e->result, e->result_bytes);
        ref_image_free(&result);
    }
}

static void filters(void **state)
{
    static const example examples[] = {
        {"grey", "bgr24", 3, 1, {255, 0, 0, 0, 255, 0, 0, 0, 255}, 3, {29, 150, 76}, NULL},
        {"grey", "rgb24", 1, 1, {255, 0, 0}, 1, {76}, NULL},
        {"mirror", "bgr24", 2, 1, {1, 2, 3, 4, 5, 6}, 6, {4, 5, 6, 1, 2, 3}, NULL},
        {"box=3", "gray", 3, 2, {0, 10, 20, 30, 40, 55}, 6, {20, 25, 31, 20, 25, 31}, NULL},
        {"box=2:1", "gray", 3, 2, {0, 10, 20, 30, 40, 55}, 6, {5, 10, 15, 35, 41, 47}, NULL},
        {"sobel", "gray", 3, 3, {9, 9, 9, 9, 9, 9, 9, 9, 19}, 9, {0, 0, 0, 0, 14}, NULL},
        {"sobel", "gray", 3, 3, {0, 0, 99, 0, 0, 99, 0, 0, 99}, 9, {0, 0, 0, 0, 255}, NULL},
        {"flip", "gray", 1, 2, {1, 2}, 2, {2, 1}, NULL},
        {"rotate=90", "gray", 3, 2, {1, 2, 3, 4, 5, 6}, 6, {4, 1, 5, 2, 6, 3}, NULL},
        {"crop=2:1", "gray", 5, 2, {1, 2, 3, 4, 5, 6}, 2, {2, 3}, NULL},
        {"scale=2", "gray", 3, 1, {0, 30, 90}, 2, {10, 70}, NULL},
        {"scale=4:1", "gray", 2, 1, {0, 100}, 4, {0, 25, 75, 100}, NULL},
        {"zoom=2:100", "gray", 4, 1, {0, 40, 80, 120}, 4, {70, 90, 110, 120}, NULL},
        {"contrast=1.3", "gray", 3, 1, {123, 133, 255}, 3, {122, 135, 255}, NULL},
        {"gamma=2", "gray", 1, 1, {64}, 1, {128}, NULL},
        {"posterize=3", "gray", 3, 1, {63, 64, 192}, 3, {0, 128, 255}, NULL},
        {"threshold=9,invert", "gray", 2, 1, {9, 10}, 2, {255, 0}, NULL},
        {"hue=180", "rgb24", 1, 1, {200, 100, 100}, 3, {160, 160, 60}, NULL},
        {"sepia", "gray", 1, 1, {100}, 3, {75, 98, 118}, NULL},
        {"temperature=100", "gray", 1, 1, {100}, 3, {70, 100, 130}, NULL},
        {"colormap=fire", "gray", 1, 1, {17}, 3, {0, 0, 33}, NULL},
        {"vignette=100", "gray", 2, 1, {80, 160}, 2, {70, 140}, NULL},
        {"gauss=1", "gray", 3, 1, {0, 100, 0}, 3, {24, 40, 24}, NULL},
        {"median=3", "gray", 4, 1, {9, 1, 5, 7}, 4, {9, 5, 5, 7}, NULL},
        {"smooth=20:1", "gray", 3, 1, {0, 10, 99}, 3, {2, 7, 99}, NULL},
        {"sharpen=4", "gray", 2, 1, {10, 15}, 2, {8, 18}, NULL},
        {"emboss=1", "gray", 2, 1, {10, 15}, 2, {138, 138}, NULL},
        {"erode=2", "gray", 3, 1, {1, 5, 9}, 3, {1, 1, 5}, NULL},
        {"pixelate=2", "gray", 3, 1, {1, 5, 9}, 3, {3, 3, 9}, NULL},
        {"mosaic=1", "gray", 3, 2, {0, 10, 50, 20, 30, 70}, 6, {15, 15, 60, 15, 15, 60}, NULL},
        {"mosaic", "gray", 3, 1, {1, 5, 9}, 3, {1, 5, 9}, NULL},
        {"chromakey", "rgb24", 2, 1, {0, 99, 0, 99, 0, 0}, 6, {0, 0, 0, 0, 0, 99}, NULL},
    };
    check_examples(examples, LENGTH(examples));
}

/* Opaque red, half of a green, and a blue that is not there. */
static ref_image three_opacities(const char *name)
{
    static uint8_t pixels[] = {0, 0, 200, 255, 0, 200, 0, 128, 200, 0, 0, 0};
    return ref_image_convert(&(ref_image){3, 1, 4, pixels}, 4);
}

static void overlays(void **state)
{
    static const example examples[] = {
        {"overlay=a:0:0:100",
         "gray",
         3,
         1,
         {40, 40, 40},
         9,
         {0, 0, 200, 20, 120, 20, 40, 40, 40},
         NULL},
        {"overlay=a:100:0:50", "gray", 2, 1, {40, 40}, 6, {40, 40, 40, 20, 53, 87}, NULL},
    };
    ref_set_picture_reader(three_opacities);
    check_examples(examples, LENGTH(examples));
}

/* The YUV triples are those of the standards' colour bars. */
static void yuv(void **state)
{
    static const example examples[] = {
        {"none", "gray", 4, 1, {0, 16, 126, 235}, 4, {0, 0, 128, 255}, "bt601"},
        {"none", "yuv444p", 1, 1, {81, 90, 240}, 3, {0, 0, 254}, "bt601"},
        {"none", "yuv444p", 1, 1, {173, 42, 26}, 3, {1, 255, 0}, "bt709"},
        {"none", "yuv444p", 1, 1, {76, 85, 255}, 3, {0, 0, 254}, NULL},
        {"none", "uyvy422", 2, 1, {128, 7, 128, 9}, 6, {7, 7, 7, 9, 9, 9}, NULL},
        {"grey", "yuyv422", 1, 1, {16, 255, 0, 255}, 1, {0}, "bt601"},
        {"mirror,grey", "nv12", 1, 1, {16, 255, 128}, 1, {29}, "bt601"},
    };
    check_examples(examples, LENGTH(examples));
}

static void layouts(void **state)
{
    static const struct {
        int width, height, wanted_width, wanted_height;
        ref_fit fit;
        bool even;
        ref_layout layout;
    } examples[] = {
        {40, 30, 64, 36, REF_BARS, false, {64, 36, {0, 0, 40, 30}, {8, 0, 48, 36}}},
        {16, 9, 12, 13, REF_BARS, true, {12, 14, {0, 0, 16, 9}, {0, 2, 12, 7}}},
        {16, 9, 12, 13, REF_INSIDE, true, {12, 8, {0, 0, 16, 9}, {0, 0, 12, 7}}},
        {99, 1, 4, 4, REF_INSIDE, false, {4, 1, {0, 0, 99, 1}, {0, 0, 4, 1}}},
        {16, 9, 3, 4, REF_COVER, false, {3, 4, {5, 0, 6, 9}, {0, 0, 3, 4}}},
        {16, 9, 3, 4, REF_STRETCH, false, {3, 4, {0, 0, 16, 9}, {0, 0, 3, 4}}},
        {5, 3, 0, 0, REF_COVER, true, {6, 4, {0, 0, 5, 3}, {0, 0, 5, 3}}},
    };
    for (int i = 0; i < LENGTH(examples); i++) {
        ref_layout layout =
            ref_lay_out(examples[i].width, examples[i].height, examples[i].wanted_width,
                        examples[i].wanted_height, examples[i].fit, examples[i].even);
        assert_memory_equal(&layout, &examples[i].layout, sizeof layout);
    }
}

/* Red, green and blue of the standards' colour bars, and then a black bar. */
static void packing(void **state)
{
    static const struct {
        const char *format, *matrix;
        bool full_range;
        int x, yuv[3];
    } examples[] = {
        {"yuv444p", "bt601", false, 0, {81, 90, 240}},
        {"yuv444p", "bt709", false, 1, {173, 42, 26}},
        {"yuv444p", "bt601", true, 2, {29, 255, 107}},
        {"yuyv422", "bt601", false, 1, {145, 72, 137}},
        {"nv12", "bt601", false, 3, {16, 240, 110}},
        {"nv12", "bt601", true, 4, {0, 128, 128}},
    };
    uint8_t pixels[] = {0, 0, 255, 0, 255, 0, 255, 0, 0};
    const ref_content bars = {.image = {3, 1, 3, pixels}, .placed = {0, 0, 3, 1}};
    for (int i = 0; i < LENGTH(examples); i++) {
        ref_source result = {.format = ref_format_named(examples[i].format),
                             .matrix = ref_matrix_named(examples[i].matrix),
                             .full_range = examples[i].full_range};
        for (int c = 0; c < 3; c++) {
            bool is_black;
            double value = ref_packed(&result, &bars, c, examples[i].x, 0, &is_black);
            assert_int_equal(lrint(value), examples[i].yuv[c]);
            assert_int_equal(is_black, examples[i].x >= (c ? 4 : 3));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(filters), cmocka_unit_test(overlays),
                                       cmocka_unit_test(yuv), cmocka_unit_test(layouts),
                                       cmocka_unit_test(packing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
