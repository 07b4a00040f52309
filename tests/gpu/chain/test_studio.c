/* The preset studio is for faces, so it must flatter light skin as well as dark. */
#include "gpu/support/check.h"

/* What studio makes of an even patch of skin with this much red. */
static void filter_skin(camsieve_engine *engine, int red, uint8_t bgr[3])
{
    ref_image image = ref_image_new(1, 1, 3);
    image.pixels[0] = (uint8_t)(red * 74 / 100);
    image.pixels[1] = (uint8_t)(red * 83 / 100);
    image.pixels[2] = (uint8_t)red;
    ref_image result = filter_image(engine, "studio", &image);
    for (int c = 0; c < 3; c++)
        bgr[c] = result.pixels[c];
    ref_image_free(&result);
    ref_image_free(&image);
}

static void bright_skin_keeps_its_shading_and_its_colour(void **state)
{
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    for (int red = 190; red <= 250; red += 10) {
        uint8_t lit[3], shaded[3];
        filter_skin(engine, red, lit);
        filter_skin(engine, red - 10, shaded);
        assert_in_range(lit[2], red - 5, 254);
        assert_in_range(lit[2] - shaded[2], 7, 12);
        assert_in_range(lit[1], 0, red * 83 / 100 + 6);
        assert_in_range(lit[2] - lit[0], red * 26 / 100, 255);
    }
    camsieve_engine_destroy(engine);
}

static void darker_skin_is_brightened(void **state)
{
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    for (int red = 70; red <= 150; red += 20) {
        uint8_t bgr[3];
        filter_skin(engine, red, bgr);
        assert_in_range(bgr[2], red + 8, red + 20);
    }
    camsieve_engine_destroy(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bright_skin_keeps_its_shading_and_its_colour),
        cmocka_unit_test(darker_skin_is_brightened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
