/* A C program that calls every function for presets, pictures, clips, JPEG frames and streams. It
 * exits 0 if they all do what they first did. */
#include <camsieve.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) expect(condition, #condition)

/* The sizes that the size-prefixed structs had then. */
enum {
    CHAIN_OPTIONS_BYTES = 24,
    CHAIN_OPTIONS_WITH_CLIPS_BYTES = 48,
    TARGET_BYTES = 40,
    JUNK = 0xff
};

/* 8x8 grey pixels of level 128, without Huffman tables, as a webcam leaves them out. */
#define EIGHT_ONES 1, 1, 1, 1, 1, 1, 1, 1
/* clang-format off */
static const uint8_t grey_jpeg[] = {
    0xff, 0xd8,
    0xff, 0xdb, 0, 67, 0, EIGHT_ONES, EIGHT_ONES, EIGHT_ONES, EIGHT_ONES,
                          EIGHT_ONES, EIGHT_ONES, EIGHT_ONES, EIGHT_ONES, /* quantisation */
    0xff, 0xc0, 0, 11, 8, 0, 8, 0, 8, 1, 1, 0x11, 0,                      /* frame */
    0xff, 0xda, 0, 8, 1, 1, 0, 0, 63, 0,                                  /* scan */
    0x2b,                                                                 /* one block of zeros */
    0xff, 0xd9,
};
/* clang-format on */

static void expect(bool holds, const char *condition)
{
    if (holds)
        return;
    fprintf(stderr, "not true: %s (%s)\n", condition, camsieve_last_error());
    exit(EXIT_FAILURE);
}

static void check_presets(void)
{
    const char *noir = NULL;
    for (int i = 0; camsieve_preset_at(i); i++)
        if (strcmp(camsieve_preset_at(i)->name, "noir") == 0)
            noir = camsieve_preset_at(i)->chain;
    camsieve_chain *chain;
    EXPECT(camsieve_chain_parse("noir", &chain, NULL) == CAMSIEVE_OK);
    EXPECT(noir && strcmp(camsieve_chain_text(chain), noir) == 0);
    camsieve_chain_release(chain);
}

/* The picture "whole" is the JPEG, and any other is the JPEG without its block. */
static camsieve_status read_picture(void *engine, const char *name, camsieve_frame **frame,
                                    char *problem, size_t problem_size)
{
    size_t size = sizeof grey_jpeg - (strcmp(name, "whole") == 0 ? 0 : 3);
    camsieve_status status = camsieve_frame_from_jpeg(engine, grey_jpeg, size, frame);
    snprintf(problem, problem_size, "%s", camsieve_last_error());
    return status;
}

static camsieve_status parse(camsieve_engine *engine, const char *text, camsieve_chain **chain)
{
    camsieve_chain_options options;
    memset(&options, JUNK, sizeof options);
    options.size = CHAIN_OPTIONS_BYTES;
    options.read_picture = read_picture;
    options.user = engine;
    return camsieve_chain_parse_with(text, &options, chain, NULL);
}

/* Write 4x2 limited NV12 as it was laid out then, with junk in the padding. */
static void write_target(uint8_t *place, bool black)
{
    camsieve_target target;
    memset(&target, JUNK, sizeof target);
    target.size = TARGET_BYTES;
    target.stage = CAMSIEVE_STAGE_LAST;
    target.format = CAMSIEVE_FORMAT_NV12;
    target.matrix = CAMSIEVE_MATRIX_BT709;
    target.range = CAMSIEVE_RANGE_LIMITED;
    target.width = 4;
    target.height = 2;
    target.fit = CAMSIEVE_FIT_STRETCH;
    target.even = false;
    target.black = black;
    memcpy(place, &target, TARGET_BYTES);
}

static void check_run(camsieve_stream *stream, camsieve_chain *chain, camsieve_frame *input)
{
    camsieve_target targets[2];
    write_target((uint8_t *)targets, false);
    write_target((uint8_t *)targets + TARGET_BYTES, true);
    camsieve_frame *results[2];
    EXPECT(camsieve_stream_run(stream, chain, input, 0, targets, 2, results) == CAMSIEVE_OK);
    for (int i = 0; i < 2; i++) {
        EXPECT(camsieve_frame_format(results[i]) == CAMSIEVE_FORMAT_NV12);
        EXPECT(camsieve_frame_width(results[i]) == 4 && camsieve_frame_height(results[i]) == 2);
        EXPECT(camsieve_frame_plane(results[i], 0)[3] == (i == 0 ? 126 : 16));
        EXPECT(camsieve_frame_plane(results[i], 1)[3] == 128);
        camsieve_frame_release(results[i]);
    }
}

static void check_jpeg_input(camsieve_engine *engine, camsieve_stream *stream)
{
    camsieve_frame *input;
    EXPECT(camsieve_frame_from_jpeg(engine, grey_jpeg, 9, &input) == CAMSIEVE_ERROR_DAMAGED);
    EXPECT(camsieve_frame_from_jpeg(engine, grey_jpeg, sizeof grey_jpeg, &input) == CAMSIEVE_OK);
    EXPECT(camsieve_frame_format(input) == CAMSIEVE_FORMAT_JPEG);
    EXPECT(camsieve_frame_width(input) == 8 && camsieve_frame_stride(input, 0) == sizeof grey_jpeg);
    camsieve_chain *chain;
    EXPECT(parse(engine, "mirror", &chain) == CAMSIEVE_OK);
    check_run(stream, chain, input);
    camsieve_chain_release(chain);
    camsieve_frame_release(input);
}

static void check_jpeg_behind_green(camsieve_engine *engine, camsieve_stream *stream)
{
    uint8_t green[] = {0, 255, 0};
    camsieve_frame *input;
    EXPECT(camsieve_frame_wrap(CAMSIEVE_FORMAT_BGR, 1, 1, (uint8_t *[]){green},
                               (size_t[]){sizeof green}, NULL, NULL, &input) == CAMSIEVE_OK);
    camsieve_chain *chain;
    EXPECT(parse(engine, "chromakey=green:80:10:100:cut", &chain) == CAMSIEVE_ERROR_CHAIN);
    EXPECT(parse(engine, "chromakey=green:80:10:100:whole", &chain) == CAMSIEVE_OK);
    check_run(stream, chain, input);
    camsieve_chain_release(chain);
    camsieve_frame_release(input);
}

/* One pixel, whose level must outlast it. */
static camsieve_status wrap_grey(uint8_t *level, camsieve_frame **frame)
{
    return camsieve_frame_wrap(CAMSIEVE_FORMAT_GREY, 1, 1, (uint8_t *[]){level}, (size_t[]){1},
                               NULL, NULL, frame);
}

/* Level 200, a fifth opaque. */
static camsieve_status read_overlay(void *engine, const char *name, camsieve_frame **frame,
                                    camsieve_frame **opacity, char *problem, size_t problem_size)
{
    static uint8_t level = 200, fifth = 51;
    EXPECT(engine && strcmp(name, "logo") == 0 && problem && problem_size > 0);
    EXPECT(wrap_grey(&fifth, opacity) == CAMSIEVE_OK);
    return wrap_grey(&level, frame);
}

static struct film {
    uint8_t levels[2]; /* for the times 0 and 1; there is no more */
    int closes;
} film = {{30, 90}, 0};

static camsieve_status film_frame_at(void *user, int64_t time_ns, int width, int height,
                                     camsieve_frame **frame, char *problem, size_t problem_size)
{
    EXPECT(user == &film && width == 1 && height == 1);
    snprintf(problem, problem_size, "the film is over");
    return time_ns < 2 ? wrap_grey(&film.levels[time_ns], frame) : CAMSIEVE_ERROR_DAMAGED;
}

static void film_close(void *user)
{
    ((struct film *)user)->closes++;
}

static camsieve_status open_clip(void *engine, const char *name, camsieve_clip *clip, char *problem,
                                 size_t problem_size)
{
    EXPECT(engine && problem && problem_size > 0);
    if (strcmp(name, "film") == 0)
        *clip = (camsieve_clip){film_frame_at, film_close, &film};
    return CAMSIEVE_OK;
}

static camsieve_status parse_with_clips(camsieve_engine *engine, const char *text,
                                        camsieve_chain **chain)
{
    camsieve_chain_options options;
    memset(&options, JUNK, sizeof options);
    options.size = CHAIN_OPTIONS_WITH_CLIPS_BYTES;
    options.read_picture = read_picture;
    options.user = engine;
    options.read_overlay = read_overlay;
    options.open_clip = open_clip;
    options.model_dir = "no-such-folder";
    return camsieve_chain_parse_with(text, &options, chain, NULL);
}

/* The blue of what a chain makes of one green pixel, or -1 if the run fails. */
static int blue_at(camsieve_stream *stream, camsieve_chain *chain, int64_t time_ns)
{
    uint8_t green[] = {0, 255, 0};
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    camsieve_frame *input, *result;
    EXPECT(camsieve_frame_wrap(CAMSIEVE_FORMAT_BGR, 1, 1, (uint8_t *[]){green},
                               (size_t[]){sizeof green}, NULL, NULL, &input) == CAMSIEVE_OK);
    int blue = -1;
    if (camsieve_stream_run(stream, chain, input, time_ns, &target, 1, &result) == CAMSIEVE_OK) {
        blue = *camsieve_frame_plane(result, 0);
        camsieve_frame_release(result);
    }
    camsieve_frame_release(input);
    return blue;
}

static void check_overlays(camsieve_engine *engine, camsieve_stream *stream)
{
    camsieve_chain *chain;
    EXPECT(parse_with_clips(engine, "overlay=logo:0:0:100", &chain) == CAMSIEVE_OK);
    EXPECT(blue_at(stream, chain, 0) == 40);
    camsieve_chain_release(chain);

    /* The smaller struct has junk where the overlay reader would be. */
    EXPECT(parse(engine, "overlay=whole:0:0:100", &chain) == CAMSIEVE_OK);
    EXPECT(blue_at(stream, chain, 0) == 128);
    camsieve_chain_release(chain);
}

static void check_clips(camsieve_engine *engine, camsieve_stream *stream)
{
    camsieve_chain *chain;
    EXPECT(parse_with_clips(engine, "chromakey=green:80:10:100:whole", &chain) == CAMSIEVE_OK);
    EXPECT(blue_at(stream, chain, 0) == 128);
    camsieve_chain_release(chain);

    EXPECT(parse_with_clips(engine, "chromakey=green:80:10:100:film", &chain) == CAMSIEVE_OK);
    EXPECT(blue_at(stream, chain, 0) == 30 && blue_at(stream, chain, 1) == 90);
    EXPECT(blue_at(stream, chain, 2) == -1 && strstr(camsieve_last_error(), "the film is over"));
    EXPECT(film.closes == 0);
    camsieve_chain_release(chain);
    camsieve_stream_reset(stream);
    EXPECT(film.closes == 1);
}

static void check_model_dir(camsieve_engine *engine)
{
    camsieve_chain *chain;
    EXPECT(parse_with_clips(engine, "matte", &chain) == CAMSIEVE_ERROR_CHAIN);
    EXPECT(strstr(camsieve_last_error(), "no-such-folder"));

    /* And junk where the folder would be. The usual places may have a model or not. */
    camsieve_status status = parse(engine, "matte", &chain);
    EXPECT(status == CAMSIEVE_OK || strstr(camsieve_last_error(), "make model"));
    if (status == CAMSIEVE_OK)
        camsieve_chain_release(chain);
}

int main(void)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    camsieve_engine *engine;
    camsieve_stream *stream;
    EXPECT(camsieve_engine_create(&options, &engine) == CAMSIEVE_OK);
    EXPECT(camsieve_stream_create(engine, &stream) == CAMSIEVE_OK);
    check_presets();
    check_jpeg_input(engine, stream);
    camsieve_stream_reset(stream);
    check_jpeg_behind_green(engine, stream);
    check_overlays(engine, stream);
    check_clips(engine, stream);
    check_model_dir(engine);
    camsieve_stream_destroy(stream);
    camsieve_engine_destroy(engine);
    return EXIT_SUCCESS;
}
