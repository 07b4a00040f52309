/* Pictures that the caller hands to a chain. */
#include "gpu/support/variants.h"

#include <stdio.h>
#include <string.h>

#define KEYED "chromakey=green:80:10:100:"

/* The state of one reader, which gives a picture of one pixel. */
struct album {
    camsieve_format format;
    uint8_t pixel[4];
    camsieve_status status;
    char asked[32];
    int frames_held;
};

static void count_release(void *user)
{
    ((struct album *)user)->frames_held--;
}

static camsieve_status read_album(void *user, const char *name, camsieve_frame **frame,
                                  char *problem, size_t problem_size)
{
    struct album *album = user;
    snprintf(album->asked, sizeof album->asked, "%s", name);
    if (album->status != CAMSIEVE_OK) {
        snprintf(problem, problem_size, "the album is shut");
        return album->status;
    }
    album->frames_held++;
    return camsieve_frame_wrap(album->format, 1, 1, (uint8_t *[]){album->pixel},
                               (size_t[]){sizeof album->pixel}, count_release, album, frame);
}

static camsieve_status parse_from(struct album *album, const char *text, camsieve_chain **chain,
                                  size_t *offset)
{
    const camsieve_chain_options options = {sizeof options, read_album, .user = album};
    return camsieve_chain_parse_with(text, &options, chain, offset);
}

/* The chain must turn a green frame into this colour. It is released. */
static void expect_behind(camsieve_chain *chain, const uint8_t bgr[3])
{
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    uint8_t green[] = {0, 255, 0};
    camsieve_frame *input, *result;
    assert_ok(camsieve_frame_wrap(CAMSIEVE_FORMAT_BGR, 1, 1, (uint8_t *[]){green},
                                  (size_t[]){sizeof green}, NULL, NULL, &input));
    const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_BGR};
    assert_ok(camsieve_run(engine, chain, input, &output, 1, &result));
    assert_memory_equal(camsieve_frame_plane(result, 0), bgr, 3);
    camsieve_frame_release(result);
    camsieve_frame_release(input);
    camsieve_engine_destroy(engine);
    camsieve_chain_release(chain);
}

static void each_call_has_its_own_reader_and_any_format_will_do(void **state)
{
    struct album albums[] = {{CAMSIEVE_FORMAT_BGR, .pixel = {10, 20, 30}},
                             {CAMSIEVE_FORMAT_RGB, .pixel = {10, 20, 30}},
                             {CAMSIEVE_FORMAT_YUYV, .pixel = {235, 128, 235, 128}}};
    static const uint8_t expected[][3] = {{10, 20, 30}, {30, 20, 10}, {255, 255, 255}};
    camsieve_chain *chains[LENGTH(albums)];
    for (int i = 0; i < LENGTH(albums); i++)
        assert_ok(parse_from(&albums[i], KEYED "my\\, room", &chains[i], NULL));
    for (int i = 0; i < LENGTH(albums); i++) {
        expect_behind(chains[i], expected[i]);
        assert_string_equal(albums[i].asked, "my, room");
        assert_int_equal(albums[i].frames_held, 0);
    }
    assert_refused(KEYED "room", strlen(KEYED), "cannot read pictures");
}

static camsieve_status lend_frame(void *user, const char *name, camsieve_frame **frame,
                                  char *problem, size_t problem_size)
{
    *frame = camsieve_frame_retain(user);
    snprintf(problem, problem_size, "%s", name);
    return CAMSIEVE_OK;
}

/* A chain keeps a BGR picture without copying it, so a change to its pixels shows whether a run
 * scales it again. */
static void a_picture_is_scaled_once_for_a_chain_and_those_made_from_it(void **state)
{
    uint8_t pixels[2][6];
    memset(pixels, 40, sizeof pixels);
    camsieve_frame *picture;
    assert_ok(camsieve_frame_wrap(CAMSIEVE_FORMAT_BGR, 2, 2, (uint8_t *[]){pixels[0]},
                                  (size_t[]){sizeof pixels[0]}, NULL, NULL, &picture));
    const camsieve_chain_options options = {sizeof options, lend_frame, .user = picture};
    camsieve_chain *chain, *adjusted, *unprepared;
    assert_ok(camsieve_chain_parse_with(KEYED "room", &options, &chain, NULL));
    assert_ok(camsieve_chain_parse_with(KEYED "room", &options, &unprepared, NULL));
    camsieve_frame_release(picture);
    assert_ok(camsieve_chain_prepare(chain, 1, 1));
    assert_ok(camsieve_chain_adjust(chain, -1, &adjusted));

    memset(pixels, 90, sizeof pixels);
    expect_behind(chain, (uint8_t[]){40, 40, 40});
    expect_behind(adjusted, (uint8_t[]){40, 40, 40});
    expect_behind(unprepared, (uint8_t[]){90, 90, 90});
}

/* The engine lives on, and with it the GPU's copy of the picture. */
static void a_picture_goes_back_with_its_chain(void **state)
{
    camsieve_engine *engine = suite_open(state)->engines[0];
    struct album album = {.format = CAMSIEVE_FORMAT_BGR};
    camsieve_chain *chain;
    camsieve_stream *stream;
    camsieve_frame *input, *result;
    assert_ok(parse_from(&album, KEYED "room", &chain, NULL));
    assert_ok(camsieve_stream_create(engine, &stream));
    uint8_t green[] = {0, 255, 0};
    assert_ok(camsieve_frame_wrap(CAMSIEVE_FORMAT_BGR, 1, 1, (uint8_t *[]){green},
                                  (size_t[]){sizeof green}, NULL, NULL, &input));
    const camsieve_target target = CAMSIEVE_TARGET_INIT;
    assert_ok(camsieve_stream_run(stream, chain, input, 0, &target, 1, &result));
    camsieve_frame_release(result);
    camsieve_frame_release(input);
    camsieve_stream_destroy(stream);
    camsieve_chain_release(chain);
    assert_int_equal(album.frames_held, 0);
}

static void a_reader_that_fails_is_quoted(void **state)
{
    static const camsieve_status cases[][2] = {{CAMSIEVE_ERROR_MEMORY, CAMSIEVE_ERROR_MEMORY},
                                               {CAMSIEVE_ERROR_DAMAGED, CAMSIEVE_ERROR_CHAIN}};
    for (int i = 0; i < LENGTH(cases); i++) {
        camsieve_chain *chain;
        size_t offset;
        struct album album = {.status = cases[i][0]};
        assert_int_equal(parse_from(&album, KEYED "room", &chain, &offset), cases[i][1]);
        assert_null(chain);
        assert_int_equal(offset, strlen(KEYED));
        assert_contains(camsieve_last_error(), "room");
        assert_contains(camsieve_last_error(), "the album is shut");
    }
}

static void a_later_fault_gives_the_picture_back(void **state)
{
    struct album album = {.format = CAMSIEVE_FORMAT_BGR};
    camsieve_chain *chain;
    assert_int_equal(parse_from(&album, KEYED "room,?", &chain, NULL), CAMSIEVE_ERROR_CHAIN);
    assert_string_equal(album.asked, "room");
    assert_int_equal(album.frames_held, 0);
}

static void options_may_be_larger_than_the_library_knows_but_not_smaller(void **state)
{
    struct album album = {CAMSIEVE_FORMAT_GREY, .pixel = {77}};
    struct {
        camsieve_chain_options known;
        void *later[4];
    } options = {.known = {sizeof options, read_album, .user = &album}};
    camsieve_chain *chain;
    assert_ok(camsieve_chain_parse_with(KEYED "room", &options.known, &chain, NULL));
    expect_behind(chain, (uint8_t[]){77, 77, 77});

    options.known.size = 0;
    assert_int_equal(camsieve_chain_parse_with("grey", &options.known, &chain, NULL),
                     CAMSIEVE_ERROR_ARGUMENT);
    assert_null(chain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_call_has_its_own_reader_and_any_format_will_do),
        cmocka_unit_test(a_picture_is_scaled_once_for_a_chain_and_those_made_from_it),
        IN_SUITE(a_picture_goes_back_with_its_chain, portable),
        IN_SUITE(a_picture_goes_back_with_its_chain, cuda),
        cmocka_unit_test(a_reader_that_fails_is_quoted),
        cmocka_unit_test(a_later_fault_gives_the_picture_back),
        cmocka_unit_test(options_may_be_larger_than_the_library_knows_but_not_smaller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
