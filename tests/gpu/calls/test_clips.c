/* Moving pictures that the caller hands to a chain. A black frame has no people, and a green one is
 * all key, so either shows only what is behind. */
#include "gpu/support/call.h"
#include "gpu/support/check_targets.h"

#include <stdio.h>
#include <string.h>

#define KEYED "chromakey=green:80:10:100:"

enum { WIDTH = 37, HEIGHT = 21 };

/* The one clip. Each time has its own picture of noise. */
static struct player {
    picture_spec spec;       /* without a size, that which is asked for */
    camsieve_engine *engine; /* if its frames come from a pool */
    camsieve_status open_status, frame_status;
    int opened, closed, asked;
    int64_t time_ns;
    bool gives_nothing;
} player;

static test_picture picture_at(int64_t time_ns, int width, int height)
{
    picture_spec spec = player.spec;
    spec.seed = (uint64_t)time_ns;
    if (!spec.width)
        spec.width = width, spec.height = height;
    return picture_draw(&spec);
}

static camsieve_status frame_at(void *user, int64_t time_ns, int width, int height,
                                camsieve_frame **frame, char *problem, size_t size)
{
    assert_ptr_equal(user, &player);
    assert_int_equal(player.closed, 0);
    player.asked++;
    player.time_ns = time_ns;
    snprintf(problem, size, "the reel has snapped");
    if (player.frame_status != CAMSIEVE_OK || player.gives_nothing)
        return player.frame_status;
    test_picture picture = picture_at(time_ns, width, height);
    *frame = picture_place(&picture, player.engine, player.engine ? PLACE_POOL : PLACE_HEAP_RAGGED);
    picture_free(&picture);
    return CAMSIEVE_OK;
}

static void close_clip(void *user)
{
    ((struct player *)user)->closed++;
}

static camsieve_status open_clip(void *user, const char *name, camsieve_clip *clip, char *problem,
                                 size_t size)
{
    snprintf(problem, size, "the can is stuck");
    if (strcmp(name, "film") != 0 || player.open_status != CAMSIEVE_OK)
        return player.open_status;
    player.opened++;
    *clip = (camsieve_clip){frame_at, close_clip, &player};
    return CAMSIEVE_OK;
}

static int new_player(void **state)
{
    player = (struct player){.spec = {CAMSIEVE_FORMAT_BGR, .range = CAMSIEVE_RANGE_FULL}};
    offer_pictures();
    chain_options.open_clip = open_clip;
    return 0;
}

static camsieve_status run_on(int colour, camsieve_stream *stream, camsieve_chain *chain,
                              int64_t time_ns, camsieve_target target, camsieve_frame **result)
{
    ref_image plain = ref_image_new(WIDTH, HEIGHT, 3);
    fill_area(&plain, whole_area(&plain), colour);
    camsieve_frame *input = image_frame(&plain);
    camsieve_status status = camsieve_stream_run(stream, chain, input, time_ns, &target, 1, result);
    camsieve_frame_release(input);
    ref_image_free(&plain);
    return status;
}

/* The result must be the clip's picture of that time, covering the frame. */
static void check_frame(int colour, camsieve_stream *stream, camsieve_chain *chain, int64_t time_ns,
                        int tolerance)
{
    const int asked = player.asked;
    camsieve_frame *frame;
    assert_ok(run_on(colour, stream, chain, time_ns, DEFAULT_TARGET, &frame));
    assert_int_equal(player.asked, asked + 1);
    assert_true(player.time_ns == time_ns);

    test_picture picture = picture_at(time_ns, WIDTH, HEIGHT);
    ref_image own = ref_source_image(&picture.source), colours = ref_image_convert(&own, 3);
    ref_layout layout = ref_lay_out(own.width, own.height, WIDTH, HEIGHT, REF_COVER, false);
    ref_image expected = ref_fitted(&colours, &layout), result = frame_image(frame);
    assert_at_most(largest_difference(&result, &expected), tolerance, "%s at %lld",
                   camsieve_chain_text(chain), (long long)time_ns);
    ref_image_free(&result);
    ref_image_free(&expected);
    ref_image_free(&colours);
    ref_image_free(&own);
    picture_free(&picture);
    camsieve_frame_release(frame);
}

/* A pool hands out the same memory again, which a GPU must not take for the same picture. */
static void check_clip(const test_suite *suite, int variant, const char *text, int colour)
{
    static const int64_t times_ns[] = {-5, 0, 0, 40000000, INT64_MAX, 7};
    new_player(NULL);
    camsieve_chain *chain = parse_chain(text);
    camsieve_stream *stream;
    assert_ok(camsieve_stream_create(suite->engines[variant], &stream));
    for (int i = 0; i < LENGTH(times_ns); i++) {
        player.engine = i < 2 ? NULL : suite->engines[variant];
        check_frame(colour, stream, chain, times_ns[i], 0);
    }
    camsieve_stream_destroy(stream);
    camsieve_chain_release(chain);
    assert_true(player.opened == 1 && player.closed == 1);
}

static void a_key_shows_the_frame_of_the_streams_time(void **state)
{
    test_suite *suite = suite_open(state);
    for (int variant = 0; variant < suite->count; variant++)
        check_clip(suite, variant, KEYED "film", 0x00ff00);
}

static void so_does_a_backdrop(void **state)
{
    need_model();
    check_clip(suite_open(state), 0, "backdrop=film", 0);
}

static void any_size_and_format_is_converted(void **state)
{
    static const picture_spec specs[] = {
        {CAMSIEVE_FORMAT_BGR, .width = 90, .height = 20},
        {CAMSIEVE_FORMAT_BGR, .width = WIDTH, .height = HEIGHT + 8},
        {CAMSIEVE_FORMAT_RGB, .width = 0},
        {CAMSIEVE_FORMAT_NV12, CAMSIEVE_MATRIX_BT709, .width = 0},
        {CAMSIEVE_FORMAT_GREY, .width = 5, .height = 9},
    };
    test_call call = call_open(KEYED "film", WIDTH, HEIGHT);
    for (int i = 0; i < LENGTH(specs); i++) {
        player.spec = specs[i];
        check_frame(0x00ff00, call.stream, call.chain, i, 2);
    }
    call_close(&call);
}

static void a_clip_is_closed_once_when_its_last_chain_goes(void **state)
{
    test_call call = call_open(KEYED "film", WIDTH, HEIGHT);
    camsieve_chain *adjusted;
    assert_ok(camsieve_chain_adjust(call.chain, -1, &adjusted));
    call_set_chain(&call, KEYED "bgr-2x2"); /* a still, which the opener leaves to the reader */
    check_frame(0x00ff00, call.stream, adjusted, 0, 0);
    camsieve_chain_release(adjusted);
    call_play(&call, "empty", 1);
    assert_true(player.opened == 1 && player.closed == 1);
    call_close(&call);

    assert_refused(KEYED "film,?", strlen(KEYED "film,"), "?");
    assert_true(player.opened == 2 && player.closed == 2);
}

static void a_clip_that_fails_fails_the_run_but_not_a_black_one(void **state)
{
    test_call call = call_open(KEYED "film", WIDTH, HEIGHT);
    check_frame(0x00ff00, call.stream, call.chain, 0, 0);
    player.frame_status = CAMSIEVE_ERROR_DAMAGED;
    camsieve_frame *result;
    assert_int_equal(run_on(0x00ff00, call.stream, call.chain, 1, DEFAULT_TARGET, &result),
                     CAMSIEVE_ERROR_CHAIN);
    assert_null(result);
    assert_contains(camsieve_last_error(), "film");
    assert_contains(camsieve_last_error(), "the reel has snapped");

    camsieve_target black = DEFAULT_TARGET;
    black.black = true;
    assert_ok(run_on(0x00ff00, call.stream, call.chain, 1, black, &result));
    camsieve_frame_release(result);
    player.frame_status = CAMSIEVE_OK;
    player.gives_nothing = true;
    assert_int_equal(run_on(0x00ff00, call.stream, call.chain, 1, DEFAULT_TARGET, &result),
                     CAMSIEVE_ERROR_CHAIN);
    player.gives_nothing = false;
    check_frame(0x00ff00, call.stream, call.chain, 2, 0);
    call_close(&call);
}

static void an_opener_that_fails_is_quoted(void **state)
{
    player.open_status = CAMSIEVE_ERROR_DAMAGED;
    assert_refused(KEYED "film", strlen(KEYED), "the can is stuck");
    assert_int_equal(player.closed, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(a_key_shows_the_frame_of_the_streams_time),
        IN_EVERY_SUITE(so_does_a_backdrop),
        cmocka_unit_test_setup(any_size_and_format_is_converted, new_player),
        cmocka_unit_test_setup(a_clip_is_closed_once_when_its_last_chain_goes, new_player),
        cmocka_unit_test_setup(a_clip_that_fails_fails_the_run_but_not_a_black_one, new_player),
        cmocka_unit_test_setup(an_opener_that_fails_is_quoted, new_player),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
