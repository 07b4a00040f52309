/* Other tests trust the drawn people's mask, and the strength of their noise. */
#include "reference/figure.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { WIDTH = 161, HEIGHT = 91, STRIDE = 3 * WIDTH + 5, MASK_STRIDE = WIDTH + 3, PADDING = 0xa5 };

/* On black and on white, a pixel differs by the share of it that nobody covers. */
static void the_mask_is_what_the_people_hide(void **state)
{
    static uint8_t black[HEIGHT][STRIDE], white[HEIGHT][STRIDE], mask[HEIGHT][MASK_STRIDE];
    struct figure people[MAX_FIGURES];
    int count = pose_people("entering", 2, people);
    people[0].waving = true;
    memset(white, 255, sizeof white);
    memset(mask, PADDING, sizeof mask);
    add_people(people, count, WIDTH, HEIGHT, black[0], STRIDE, NULL, 0);
    add_people(people, count, WIDTH, HEIGHT, white[0], STRIDE, mask[0], MASK_STRIDE);

    int covered = 0, wrong = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            covered += mask[y][x] == 255;
            wrong += abs(255 - (white[y][3 * x] - black[y][3 * x]) - mask[y][x]) > 4;
        }
        assert_int_equal(black[y][3 * WIDTH], 0);
        assert_int_equal(mask[y][WIDTH], PADDING);
    }
    assert_in_range(covered, WIDTH * HEIGHT / 6, WIDTH * HEIGHT / 2);
    assert_int_equal(wrong, 0);
}

static void noise_has_the_deviation_that_was_asked_for(void **state)
{
    static uint8_t bgr[3 * WIDTH * HEIGHT];
    memset(bgr, 200, sizeof bgr);
    expose_picture(0.5, 6, 1, WIDTH, HEIGHT, bgr, 3 * WIDTH);
    double squares = 0;
    for (size_t i = 0; i < sizeof bgr; i++)
        squares += (bgr[i] - 100) * (bgr[i] - 100);
    assert_true(fabs(sqrt(squares / sizeof bgr) - 6) < 0.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mask_is_what_the_people_hide),
        cmocka_unit_test(noise_has_the_deviation_that_was_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
