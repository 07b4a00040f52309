/* The GPU decoder's steps, on the CPU. Whatever they accept must be libjpeg's bytes. */
#include "serial.h"

#include "gpu/support/jpegs.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PIXELS = 1 << 23 };

static struct serial_outcome assert_decodes(rng *random, const jpeg_recipe *recipe)
{
    const test_jpeg jpeg = make_jpeg(random, recipe);
    const struct serial_outcome outcome = serial_compare(jpeg.data, jpeg.size, MAX_PIXELS);
    free(jpeg.data);
    if (!outcome.is_equal)
        fail_test("%s: %s", jpeg_recipe_text(recipe), outcome.is_clean ? "wrong" : "not decoded");
    return outcome;
}

static void every_small_size(void **state)
{
    rng random = rng_named(__func__);
    for (int i = 0; i < 18 * 18 * SAMPLING_COUNT; i++)
        assert_decodes(&random, &(jpeg_recipe){.width = 1 + i % 18,
                                               .height = 1 + i / 18 % 18,
                                               .sampling = i / (18 * 18),
                                               .quality = 90});
}

static void every_kind_that_cameras_send(void **state)
{
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(1500); i++) {
        const jpeg_recipe recipe = random_jpeg_recipe(&random, i % 30 ? 150 : 700);
        assert_decodes(&random, &recipe);
    }
}

/* Without jpeg_is_repeat() each of their slices would take a round. */
static void flat_frames_settle_in_few_rounds(void **state)
{
    rng random = rng_named(__func__);
    int repair_rounds = 0;
    for (int i = 0; i < 2 * SAMPLING_COUNT; i++) {
        const jpeg_recipe recipe = {.width = 1920,
                                    .height = 1080,
                                    .quality = 85,
                                    .scene = SCENE_BLACK,
                                    .sampling = i / 2,
                                    .tables = i % 2 ? TABLES_OPTIMISED : TABLES_STANDARD};
        const struct serial_outcome outcome = assert_decodes(&random, &recipe);
        assert_in_range(outcome.rounds, 1, 4);
        assert_in_range(outcome.repair_rounds, 0, 32);
        repair_rounds += outcome.repair_rounds;
    }
    assert_true(repair_rounds > 0);
}

static void whole_frames_of_every_scene(void **state)
{
    rng random = rng_named(__func__);
    for (int i = 0; i < 4 * SCENE_NOISE; i++)
        assert_decodes(&random, &(jpeg_recipe){.width = 1280,
                                               .height = 720,
                                               .quality = i % 2 ? 100 : 80,
                                               .sampling = i / 2 % 2 ? SAMPLING_420 : SAMPLING_422,
                                               .scene = i / 4});
}

static uint8_t *find_marker(const test_jpeg *jpeg, uint8_t code)
{
    uint8_t *marker = memmem(jpeg->data, jpeg->size, (uint8_t[]){0xff, code}, 2);
    assert_non_null(marker);
    return marker;
}

/* Quantisers that the encoder never used make coefficients of every size, up to absurd ones. */
static void large_coefficients_are_exact_or_left_to_libjpeg(void **state)
{
    rng random = rng_named(__func__);
    int refused = 0, accepted = 0;
    for (int i = 0; i < 3000; i++) {
        const test_jpeg jpeg = make_jpeg(
            &random, &(jpeg_recipe){.width = 8, .height = 8, .quality = 100, .scene = SCENE_NOISE});
        uint8_t *quantisers = find_marker(&jpeg, 0xdb) + 5;
        const int highest = 1 << rng_between(&random, 1, 8);
        for (int count = 1 << rng_between(&random, 0, 6); count > 0; count--)
            quantisers[rng_between(&random, 0, 63)] = (uint8_t)rng_between(&random, 0, highest - 1);
        const struct serial_outcome outcome = serial_compare(jpeg.data, jpeg.size, MAX_PIXELS);
        free(jpeg.data);
        assert_true(outcome.libjpeg_reads);
        assert_int_equal(outcome.is_equal, outcome.is_clean);
        accepted += outcome.is_clean;
        refused += !outcome.is_clean;
    }
    assert_true(accepted > 300 && refused > 300);
}

static void a_cut_at_any_byte_is_never_accepted(void **state)
{
    rng random = rng_named(__func__);
    for (int restart_mcus = 0; restart_mcus < 3; restart_mcus++) {
        const test_jpeg jpeg = make_jpeg(&random, &(jpeg_recipe){.width = 40,
                                                                 .height = 24,
                                                                 .quality = 90,
                                                                 .sampling = SAMPLING_422,
                                                                 .restart_mcus = restart_mcus});
        for (size_t size = 1; size <= jpeg.size; size++)
            assert_int_equal(serial_compare(jpeg.data, size, MAX_PIXELS).is_clean,
                             size >= jpeg.size - 2);
        free(jpeg.data);
    }
}

static void mutations_are_exact_or_left_to_libjpeg(void **state)
{
    rng random = rng_named(__func__);
    int accepted = 0, damaged = 0;
    const int pictures = scaled(400) + 10, each = 50;
    for (int i = 0; i < pictures; i++) {
        const jpeg_recipe recipe = random_jpeg_recipe(&random, i % 20 ? 64 : 300);
        const test_jpeg whole = make_jpeg(&random, &recipe);
        for (int k = 0; k < each; k++) {
            const test_jpeg jpeg = mutate_jpeg(&random, &whole);
            const struct serial_outcome outcome = serial_compare(jpeg.data, jpeg.size, 1 << 18);
            free(jpeg.data);
            if (outcome.is_clean && !outcome.is_equal)
                fail_test("mutation %d of %s", k, jpeg_recipe_text(&recipe));
            accepted += outcome.is_clean;
            damaged += !outcome.libjpeg_reads;
        }
        free(whole.data);
    }
    assert_true(accepted > pictures * each / 10 && damaged > pictures * each / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size),
        cmocka_unit_test(every_kind_that_cameras_send),
        cmocka_unit_test(flat_frames_settle_in_few_rounds),
        cmocka_unit_test(whole_frames_of_every_scene),
        cmocka_unit_test(large_coefficients_are_exact_or_left_to_libjpeg),
        cmocka_unit_test(a_cut_at_any_byte_is_never_accepted),
        cmocka_unit_test(mutations_are_exact_or_left_to_libjpeg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
