#include "picture.h"

#include <stdlib.h>
#include <string.h>

const ref_format *reference_format(camsieve_format format)
{
    static const char *const names[] = {
        [CAMSIEVE_FORMAT_GREY] = "gray",      [CAMSIEVE_FORMAT_BGR] = "bgr24",
        [CAMSIEVE_FORMAT_RGB] = "rgb24",      [CAMSIEVE_FORMAT_YUYV] = "yuyv422",
        [CAMSIEVE_FORMAT_UYVY] = "uyvy422",   [CAMSIEVE_FORMAT_NV12] = "nv12",
        [CAMSIEVE_FORMAT_YUV420] = "yuv420p", [CAMSIEVE_FORMAT_YUV422] = "yuv422p",
        [CAMSIEVE_FORMAT_YUV444] = "yuv444p",
    };
    return ref_format_named(names[format]);
}

static const ref_matrix *reference_matrix(camsieve_matrix matrix)
{
    static const char *const names[] = {
        [CAMSIEVE_MATRIX_BT601] = "bt601",   [CAMSIEVE_MATRIX_BT709] = "bt709",
        [CAMSIEVE_MATRIX_BT2020] = "bt2020", [CAMSIEVE_MATRIX_SMPTE240M] = "smpte240m",
        [CAMSIEVE_MATRIX_FCC] = "fcc",
    };
    return ref_matrix_named(names[matrix]);
}

ref_source frame_source(const camsieve_frame *frame)
{
    ref_source source = {
        .format = reference_format(camsieve_frame_format(frame)),
        .matrix = reference_matrix(camsieve_frame_matrix(frame)),
        .full_range = camsieve_frame_range(frame) == CAMSIEVE_RANGE_FULL,
        .width = camsieve_frame_width(frame),
        .height = camsieve_frame_height(frame),
    };
    for (int p = 0; p < REF_MAX_PLANES; p++) {
        source.planes[p] = camsieve_frame_plane(frame, p);
        source.strides[p] = camsieve_frame_stride(frame, p);
    }
    return source;
}

const char *placement_name(placement where)
{
    static const char *const names[PLACEMENT_COUNT] = {
        [PLACE_POOL] = "a pool frame",
        [PLACE_HEAP] = "the heap",
        [PLACE_HEAP_RAGGED] = "ragged rows on the heap",
        [PLACE_PINNED_ALIGNED] = "aligned rows inside a pool frame",
        [PLACE_PINNED_RAGGED] = "ragged rows inside a pool frame",
    };
    return names[where];
}

/* ---- Drawing ---- */

/* Multiplying by an odd number permutes the 2^24 colours. */
static uint8_t counted_sample(const picture_spec *spec, int plane, size_t index)
{
    bool planar = spec->format == CAMSIEVE_FORMAT_YUV444;
    uint64_t colour = (spec->seed + (planar ? index : index / 3)) * 0x9e3779;
    return (uint8_t)(colour >> (8 * (planar ? (size_t)plane : index % 3)));
}

/* Two levels, laid out by position. */
static void draw_shapes(const picture_spec *spec, uint8_t *samples, size_t row_bytes, int rows)
{
    rng random = {spec->seed};
    uint8_t ground = rng_one_in(&random, 2) ? 255 : 0;
    int axes = rng_between(&random, 1, 3); /* a bit for across, and one for down */
    int edge_x = rng_between(&random, 0, spec->width - 1);
    int edge_y = rng_between(&random, 0, rows - 1);
    int period = rng_between(&random, 2, 2 << rng_between(&random, 0, 6));
    int tooth = rng_one_in(&random, 2) ? period / 2 : 1;
    for (int y = 0; y < rows; y++) {
        for (size_t i = 0; i < row_bytes; i++) {
            int x = (int)(i * spec->width / row_bytes);
            bool across = axes & 1, down = axes & 2, marked;
            if (spec->pattern == PATTERN_BORDER)
                marked = (across && (x == 0 || x == spec->width - 1)) ||
                         (down && (y == 0 || y == rows - 1));
            else if (spec->pattern == PATTERN_STEP)
                marked = (!across || x < edge_x) && (!down || y < edge_y);
            else
                marked = (across && (x + edge_x) % period < tooth) !=
                         (down && (y + edge_y) % period < tooth);
            samples[y * row_bytes + i] = marked ? 255 - ground : ground;
        }
    }
}

static void draw_samples(const picture_spec *spec, int plane, uint8_t *samples, size_t count)
{
    static const uint8_t edge_values[] = {0, 1, 15, 16, 17, 127, 128, 234, 235, 236, 240, 254, 255};
    rng random = {spec->seed + plane};
    int level = rng_one_in(&random, 2) ? 255 : rng_between(&random, 1, 255);
    int spread = rng_between(&random, 0, level < 128 ? level : 128);
    int rarity = 1 << rng_between(&random, 3, 14);
    for (size_t i = 0; i < count; i++) {
        switch (spec->pattern) {
        case PATTERN_NOISE:
            samples[i] = (uint8_t)rng_next(&random);
            break;
        case PATTERN_GENTLE:
            samples[i] = (uint8_t)rng_between(&random, level - spread, level);
            break;
        case PATTERN_EXTREMES:
            samples[i] = rng_one_in(&random, 2) ? 255 : 0;
            break;
        case PATTERN_WHITE:
            samples[i] = 255;
            break;
        case PATTERN_FLAT:
            samples[i] = (uint8_t)level;
            break;
        case PATTERN_NEARLY_FLAT:
            samples[i] = (uint8_t)(level - rng_one_in(&random, rarity));
            break;
        case PATTERN_EDGE_VALUES:
            samples[i] = rng_pick(&random, edge_values);
            break;
        default:
            samples[i] = counted_sample(spec, plane, i);
            break;
        }
    }
}

static test_picture allocate_picture(const picture_spec *spec)
{
    test_picture drawn = {.spec = *spec};
    drawn.source = (ref_source){
        .format = reference_format(spec->format),
        .matrix = reference_matrix(spec->matrix),
        .full_range = spec->range == CAMSIEVE_RANGE_FULL,
        .width = spec->width,
        .height = spec->height,
    };
    for (int p = 0; p < camsieve_format_planes(spec->format); p++) {
        size_t row_bytes = ref_row_bytes(drawn.source.format, p, spec->width);
        int rows = ref_rows(drawn.source.format, p, spec->height);
        drawn.source.planes[p] = drawn.planes[p] = ref_allocate(rows, row_bytes);
        drawn.source.strides[p] = row_bytes;
    }
    return drawn;
}

test_picture picture_draw(const picture_spec *spec)
{
    test_picture drawn = allocate_picture(spec);
    for (int p = 0; p < camsieve_format_planes(spec->format); p++) {
        size_t row_bytes = drawn.source.strides[p];
        int rows = ref_rows(drawn.source.format, p, spec->height);
        if (spec->pattern >= PATTERN_BORDER && spec->pattern <= PATTERN_COMB)
            draw_shapes(spec, drawn.planes[p], row_bytes, rows);
        else
            draw_samples(spec, p, drawn.planes[p], row_bytes * rows);
    }
    return drawn;
}

test_picture picture_of_frame(const camsieve_frame *frame)
{
    const ref_source from = frame_source(frame);
    test_picture copy = allocate_picture(
        &(picture_spec){camsieve_frame_format(frame), camsieve_frame_matrix(frame),
                        camsieve_frame_range(frame), .width = from.width, .height = from.height});
    for (int p = 0; p < REF_MAX_PLANES; p++)
        for (int y = 0; y < ref_rows(from.format, p, from.height); y++)
            memcpy(copy.planes[p] + y * copy.source.strides[p],
                   from.planes[p] + y * from.strides[p], copy.source.strides[p]);
    return copy;
}

test_picture picture_turned(const test_picture *picture, unsigned steps)
{
    static const camsieve_format formats[] = {[REF_GREY] = CAMSIEVE_FORMAT_GREY,
                                              [REF_COLOUR] = CAMSIEVE_FORMAT_BGR,
                                              [REF_YUV] = CAMSIEVE_FORMAT_YUV444};
    ref_image stored = ref_source_samples(&picture->source);
    ref_image upright = ref_turned(&stored, steps & CAMSIEVE_TURN_TRANSPOSE,
                                   steps & CAMSIEVE_TURN_MIRROR, steps & CAMSIEVE_TURN_FLIP);
    picture_spec spec = picture->spec;
    spec.format = formats[picture->source.format->model];
    spec.width = upright.width;
    spec.height = upright.height;
    test_picture turned = allocate_picture(&spec);
    size_t planes = camsieve_format_planes(spec.format);
    for (size_t p = 0; p < REF_MAX_PLANES && turned.planes[p]; p++)
        for (size_t i = 0; i < turned.source.strides[p] * spec.height; i++)
            turned.planes[p][i] = upright.pixels[i * planes + p];
    ref_image_free(&stored);
    ref_image_free(&upright);
    return turned;
}

void picture_free(test_picture *picture)
{
    for (int p = 0; p < REF_MAX_PLANES; p++)
        free(picture->planes[p]);
}

/* ---- Placing ---- */

/* What a wrapped frame lies in: a block of the heap or a pool frame for each plane. */
typedef struct backing {
    uint8_t *blocks[REF_MAX_PLANES];
    camsieve_frame *hosts[REF_MAX_PLANES];
} backing;

static void release_backing(void *user)
{
    backing *memory = user;
    for (int p = 0; p < REF_MAX_PLANES; p++) {
        free(memory->blocks[p]);
        camsieve_frame_release(memory->hosts[p]);
    }
    free(memory);
}

/* The last `bytes` of a new pool frame, so that a read past them leaves the allocation. */
static uint8_t *pinned_block(camsieve_engine *engine, size_t bytes, camsieve_frame **host)
{
    enum { PAGE_BYTES = 4096 };
    int rows = (int)((bytes + PAGE_BYTES - 1) / PAGE_BYTES);
    assert_ok(camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, PAGE_BYTES, rows, host));
    size_t size = camsieve_frame_stride(*host, 0) * (rows - 1) + PAGE_BYTES;
    return camsieve_frame_plane(*host, 0) + size - bytes;
}

static camsieve_frame *wrap(const test_picture *picture, camsieve_engine *engine, placement where)
{
    const picture_spec *spec = &picture->spec;
    rng random = {spec->seed};
    bool ragged = where == PLACE_HEAP_RAGGED || where == PLACE_PINNED_RAGGED;
    backing *memory = ref_allocate(1, sizeof *memory);
    uint8_t *planes[REF_MAX_PLANES] = {NULL};
    size_t strides[REF_MAX_PLANES] = {0};

    for (int p = 0; p < camsieve_format_planes(spec->format); p++) {
        size_t row_bytes = picture->source.strides[p];
        if (where == PLACE_PINNED_ALIGNED)
            row_bytes = (row_bytes + 15) / 16 * 16;
        strides[p] = row_bytes + (ragged ? rng_between(&random, 0, 40) : 0);
        int rows = ref_rows(picture->source.format, p, spec->height);
        size_t bytes = strides[p] * (rows - 1) + row_bytes;
        if (where == PLACE_HEAP || where == PLACE_HEAP_RAGGED) {
            size_t lead = ragged ? rng_between(&random, 1, 31) : 0;
            memory->blocks[p] = ref_allocate(lead + bytes, 1);
            planes[p] = memory->blocks[p] + lead;
        } else {
            planes[p] = pinned_block(engine, bytes, &memory->hosts[p]);
        }
    }
    camsieve_frame *frame;
    assert_ok(camsieve_frame_wrap(spec->format, spec->width, spec->height, planes, strides,
                                  release_backing, memory, &frame));
    return frame;
}

camsieve_frame *picture_place(const test_picture *picture, camsieve_engine *engine, placement where)
{
    const picture_spec *spec = &picture->spec;
    camsieve_frame *frame;
    if (where == PLACE_POOL)
        assert_ok(camsieve_frame_acquire(engine, spec->format, spec->width, spec->height, &frame));
    else
        frame = wrap(picture, engine, where);
    assert_ok(camsieve_frame_set_colour(frame, spec->matrix, spec->range));

    for (int p = 0; p < camsieve_format_planes(spec->format); p++) {
        size_t row_bytes = picture->source.strides[p];
        size_t stride = camsieve_frame_stride(frame, p);
        int rows = ref_rows(picture->source.format, p, spec->height);
        for (int y = 0; y < rows; y++) {
            uint8_t *row = camsieve_frame_plane(frame, p) + y * stride;
            memcpy(row, picture->planes[p] + y * row_bytes, row_bytes);
            if (y < rows - 1)
                memset(row + row_bytes, 0x5a + 101 * y, stride - row_bytes);
        }
    }
    return frame;
}
