/* The person network on the CPU: against the naive rule, and against MediaPipe. */
#include "cpu/net.h"
#include "net/cases.h"

#include <math.h>
#include <stdlib.h>

static struct net_picture picture;

/* Full of what reads as NaN, so that a float that was never written spoils the answer. */
static void *allocate_junk(size_t bytes)
{
    void *memory = aligned_alloc(4096, bytes);
    return memory ? memset(memory, 0xff, bytes) : NULL;
}

/* Rows are padded and unaligned, and the mask's padding must stay as it is. */
static void check_run(const struct model *model, camsieve_isa isa, int helpers,
                      const struct net_answer *expected)
{
    enum { PADDING = 5, JUNK = 0xa5 };
    static uint8_t pixels[NET_HEIGHT][3 * NET_WIDTH + PADDING],
        mask[NET_HEIGHT][NET_WIDTH + PADDING];
    memset(pixels, JUNK, sizeof pixels);
    memset(mask, JUNK, sizeof mask);
    for (int y = 0; y < NET_HEIGHT; y++)
        memcpy(pixels[y], picture.samples[y], sizeof picture.samples[y]);
    struct image in = {CAMSIEVE_FORMAT_BGR, NET_WIDTH, NET_HEIGHT, {*pixels}, {sizeof *pixels}};
    struct image out = {CAMSIEVE_FORMAT_GREY, NET_WIDTH, NET_HEIGHT, {*mask}, {sizeof *mask}};

    struct allocator allocator = {"memory", allocate_junk, free, 0};
    struct scratch memory = {0};
    struct workers *workers;
    assert_ok(workers_start(helpers, &workers));
    for (int run = 0; run < 2; run++) {
        assert_ok(cpu_net_run(model, &in, &out, isa, workers, &memory, &allocator));
        for (int n = 0; n < NET_COUNT; n++)
            assert_same_logits(cpu_net_logits(model, n, &memory), expected->logits[n],
                               isa == CAMSIEVE_ISA_AVX2 ? "AVX2" : "portable");
        for (int y = 0; y < NET_HEIGHT; y++) {
            assert_memory_equal(mask[y], expected->mask.levels[y], NET_WIDTH);
            assert_int_equal(mask[y][NET_WIDTH], JUNK);
        }
    }
    assert_int_equal(allocator.allocations, 1);
    workers_stop(workers);
    scratch_free(&memory, 1, &allocator);
}

static void check_case(const struct model *model, int number, rng *random)
{
    static struct net_answer expected;
    draw_case(&picture, number, random);
    rule_answer(model, &picture, &expected);
    check_run(model, CAMSIEVE_ISA_PORTABLE, number % 2, &expected);
    check_run(model, CAMSIEVE_ISA_AVX2, 1 - number % 2, &expected);
}

static void random_weights_follow_the_rule(void **state)
{
    rng random = rng_named("random weights");
    for (int i = 0; i < scaled(4); i++) {
        struct model *model = stand_in_model(&random);
        check_case(model, 3 + i, &random);
        model_release(model);
    }
}

static void real_weights_follow_the_rule(void **state)
{
    rng random = rng_named("real weights");
    struct model *model = real_model();
    for (int i = 0; i < 3 + scaled(3); i++)
        check_case(model, i, &random);
    model_release(model);
}

enum { CELL_WIDTH = 32, CELL_HEIGHT = 48 };
enum { CELL_COLUMNS = NET_WIDTH / CELL_WIDTH, CELL_ROWS = NET_HEIGHT / CELL_HEIGHT };

/* MediaPipe 0.10.14's levels for the bust, summed over each cell: tests/net/check_mediapipe.py. */
static const int mediapipe_sums[NET_COUNT][CELL_ROWS][CELL_COLUMNS] = {
    {
        {0, 0, 2586, 206940, 98080, 0, 0, 0},
        {0, 0, 3031, 320439, 138981, 0, 0, 0},
        {0, 32225, 287363, 383826, 355425, 162647, 0, 0},
    },
    {
        {0, 0, 2173, 206074, 97336, 0, 0, 0},
        {0, 0, 2176, 319090, 140719, 0, 0, 0},
        {0, 31824, 287263, 383373, 355045, 162742, 0, 141},
    },
};

static void assert_cells_near(const struct net_mask *mask, int network)
{
    int sums[CELL_ROWS][CELL_COLUMNS] = {0};
    for (int y = 0; y < NET_HEIGHT; y++)
        for (int x = 0; x < NET_WIDTH; x++)
            sums[y / CELL_HEIGHT][x / CELL_WIDTH] += mask->levels[y][x];
    /* A pixel or two may round the other way. */
    for (int row = 0; row < CELL_ROWS; row++)
        for (int column = 0; column < CELL_COLUMNS; column++)
            if (abs(sums[row][column] - mediapipe_sums[network][row][column]) > 2)
                fail_test("network %d: cell %d of row %d sums to %d, and MediaPipe's to %d",
                          network, column, row, sums[row][column],
                          mediapipe_sums[network][row][column]);
}

static void each_answer_is_mediapipes_and_the_mask_the_lesser(void **state)
{
    static struct net_mask answers[NET_COUNT], mask;
    struct model *model = real_model();
    struct allocator allocator = {"memory", allocate_junk, free, 0};
    struct scratch memory = {0};
    draw_bust(&picture);
    struct image in = net_picture_image(&picture), out;
    for (int n = 0; n < NET_COUNT; n++) {
        out = net_mask_image(&answers[n]);
        assert_ok(cpu_net_run_one(model, n, &in, &out, CAMSIEVE_ISA_AVX2, &memory, &allocator));
        assert_cells_near(&answers[n], n);
    }

    struct workers *workers;
    assert_ok(workers_start(0, &workers));
    out = net_mask_image(&mask);
    assert_ok(cpu_net_run(model, &in, &out, CAMSIEVE_ISA_AVX2, workers, &memory, &allocator));
    for (int y = 0; y < NET_HEIGHT; y++)
        for (int x = 0; x < NET_WIDTH; x++)
            assert_int_equal(mask.levels[y][x],
                             min_byte(answers[0].levels[y][x], answers[1].levels[y][x]));
    workers_stop(workers);
    scratch_free(&memory, 1, &allocator);
    model_release(model);
}

static void the_arithmetic_is_near_the_maths_librarys(void **state)
{
    for (int i = -3000; i <= 3000; i++) {
        float x = (float)i / 100;
        assert_true(fabs(net_exp(x) / exp((double)x) - 1) < 5e-6);
        assert_true(fabs(net_activate(NET_HARD_SWISH, x) - x * fmin(fmax(x + 3.0, 0), 6) / 6) <
                    1e-6);
        assert_true(net_activate(NET_RELU, x) == fmaxf(x, 0));
    }
    assert_int_equal(net_mask_level(INFINITY, 1e30f), 255);
    assert_int_equal(net_mask_level(INFINITY, -INFINITY), 0);
    assert_int_equal(net_mask_level(0, 7), 128);
}

static void *allocate_nothing(size_t bytes)
{
    return NULL;
}

static void a_lack_of_memory_is_reported(void **state)
{
    static struct net_mask mask;
    rng random = rng_named("no memory");
    struct model *model = stand_in_model(&random);
    struct allocator allocator = {"memory", allocate_nothing, free, 0};
    struct image in = net_picture_image(&picture), out = net_mask_image(&mask);
    assert_int_equal(cpu_net_run(model, &in, &out, CAMSIEVE_ISA_PORTABLE, NULL,
                                 &(struct scratch){0}, &allocator),
                     CAMSIEVE_ERROR_MEMORY);
    model_release(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_weights_follow_the_rule),
        cmocka_unit_test(real_weights_follow_the_rule),
        cmocka_unit_test(each_answer_is_mediapipes_and_the_mask_the_lesser),
        cmocka_unit_test(the_arithmetic_is_near_the_maths_librarys),
        cmocka_unit_test(a_lack_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
