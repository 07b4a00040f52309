#include "jpegs.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

enum { MARKER = 0xff, HUFFMAN_TABLES = 0xc4, START_OF_SCAN = 0xda };

jpeg_recipe random_jpeg_recipe(rng *random, int max_side)
{
    static const int qualities[] = {1, 30, 60, 75, 85, 95, 100};
    static const int intervals[] = {0, 0, 0, 0, 1, 2, 5, 16, 120};
    const int side = rng_one_in(random, 4) && max_side > 18 ? 18 : max_side;
    jpeg_recipe recipe = {0};
    recipe.width = rng_between(random, 1, side);
    recipe.height = rng_between(random, 1, side);
    recipe.quality = rng_pick(random, qualities);
    recipe.sampling = rng_between(random, 0, SAMPLING_COUNT - 1);
    recipe.scene = rng_between(random, 0, SCENE_COUNT - 1);
    recipe.tables = rng_between(random, TABLES_STANDARD, TABLES_OPTIMISED);
    recipe.ending = rng_between(random, ENDING_MARKER, ENDING_ZEROS);
    recipe.restart_mcus = rng_pick(random, intervals);
    recipe.has_stray_bytes = rng_one_in(random, 3);
    return recipe;
}

const char *jpeg_recipe_text(const jpeg_recipe *recipe)
{
    static char text[200];
    snprintf(
        text, sizeof text,
        "%dx%d, quality %d, sampling %d, scene %d, tables %d, ending %d, restart %d, strays %d",
        recipe->width, recipe->height, recipe->quality, recipe->sampling, recipe->scene,
        recipe->tables, recipe->ending, recipe->restart_mcus, recipe->has_stray_bytes);
    return text;
}

/* ---- Encoding ---- */

static bool is_in_middle(int at, int length)
{
    return at >= length / 4 && at < length - length / 4;
}

static uint8_t sample_at(rng *random, const jpeg_recipe *recipe, int x, int y, int channel)
{
    if (recipe->bgr)
        return recipe->bgr[3 * (y * recipe->width + x) + 2 - channel];
    const bool is_middle_row = is_in_middle(y, recipe->height);
    if (recipe->scene == SCENE_NOISE)
        return rng_one_in(random, 2) ? 0 : 255;
    if (recipe->scene == SCENE_BLACK || (recipe->scene == SCENE_LETTERBOX && !is_middle_row))
        return 0;
    if (recipe->scene == SCENE_BLOWN_OUT && !(is_middle_row && is_in_middle(x, recipe->width)))
        return 255;
    const int shape = (x + y / 3) / 53 * 7 + y / 41 * 3, shading = abs((x + 2 * y) % 240 - 120);
    return (uint8_t)(shape * (29 + 14 * channel) % 120 + shading + rng_between(random, 0, 12));
}

static void set_sampling(struct jpeg_compress_struct *jpeg, jpeg_sampling sampling)
{
    static const struct {
        int across, down, chroma_down;
    } factors[SAMPLING_COUNT] = {
        [SAMPLING_GREY] = {1, 1, 0},      [SAMPLING_420] = {2, 2, 1},
        [SAMPLING_422] = {2, 1, 1},       [SAMPLING_444] = {1, 1, 1},
        [SAMPLING_TALL_422] = {2, 2, 2},  [SAMPLING_TALL_444] = {1, 2, 2},
        [SAMPLING_TALL_GREY] = {2, 2, 0},
    };
    if (!factors[sampling].chroma_down)
        jpeg_set_colorspace(jpeg, JCS_GRAYSCALE);
    jpeg->comp_info[0].h_samp_factor = factors[sampling].across;
    jpeg->comp_info[0].v_samp_factor = factors[sampling].down;
    for (int i = 1; i < jpeg->num_components; i++)
        jpeg->comp_info[i].v_samp_factor = factors[sampling].chroma_down;
}

static test_jpeg encode(rng *random, const jpeg_recipe *recipe)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    uint8_t *data = NULL, *row = malloc(3 * (size_t)recipe->width);
    unsigned long size = 0;
    assert_non_null(row);
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = (JDIMENSION)recipe->width;
    jpeg.image_height = (JDIMENSION)recipe->height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    set_sampling(&jpeg, recipe->sampling);
    jpeg_set_quality(&jpeg, recipe->quality, TRUE);
    jpeg.optimize_coding = recipe->tables == TABLES_OPTIMISED;
    jpeg.restart_interval = (unsigned)recipe->restart_mcus;
    if (recipe->is_progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int y = 0; y < recipe->height; y++) {
        for (int i = 0; i < 3 * recipe->width; i++)
            row[i] = sample_at(random, recipe, i / 3, y, i % 3);
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    free(row);
    return (test_jpeg){data, size};
}

/* ---- What cameras do to the bytes ---- */

static FILE *open_jpeg(char **data, size_t *size)
{
    FILE *file = open_memstream(data, size);
    assert_non_null(file);
    return file;
}

/* Mostly a few, and sometimes more than a slice. None is a marker, but filling may follow. */
static void write_stray_bytes(rng *random, FILE *out)
{
    for (int count = rng_between(random, 0, rng_one_in(random, 8) ? 200 : 3); count > 0; count--)
        fputc(rng_between(random, 0, MARKER - 1), out);
    for (int count = rng_between(random, -4, 2); count > 0; count--)
        fputc(MARKER, out);
}

/* Returns where the scan starts. */
static size_t write_header(rng *random, const jpeg_recipe *recipe, const uint8_t *plain, FILE *out)
{
    size_t at = fwrite(plain, 1, 2, out);
    for (int code = 0; code != START_OF_SCAN;) {
        const size_t length = 2 + (size_t)(plain[at + 2] << 8 | plain[at + 3]);
        code = plain[at + 1];
        if (code != HUFFMAN_TABLES || recipe->tables != TABLES_MISSING) {
            if (recipe->has_stray_bytes && at > 2)
                write_stray_bytes(random, out);
            fwrite(plain + at, 1, length, out);
        }
        at += length;
    }
    return at;
}

test_jpeg make_jpeg(rng *random, const jpeg_recipe *recipe)
{
    const test_jpeg plain = encode(random, recipe);
    char *data;
    size_t size;
    FILE *out = open_jpeg(&data, &size);
    const bool has_marker = recipe->ending == ENDING_MARKER || recipe->ending == ENDING_PADDED;
    const size_t end = plain.size - (has_marker ? 0 : 2);
    for (size_t at = write_header(random, recipe, plain.data, out); at < end; at++) {
        if (recipe->has_stray_bytes && plain.data[at] == MARKER && plain.data[at + 1])
            write_stray_bytes(random, out);
        fputc(plain.data[at], out);
    }
    if (recipe->ending == ENDING_PADDED || recipe->ending == ENDING_ZEROS)
        for (int count = rng_between(random, 1, 3000); count > 0; count--)
            fputc(recipe->ending == ENDING_ZEROS ? 0 : rng_between(random, 0, 255), out);
    assert_int_equal(fclose(out), 0);
    free(plain.data);
    return (test_jpeg){(uint8_t *)data, size};
}

/* ---- Damage ---- */

/* Replace a run of bytes by another. */
static test_jpeg mutate_once(rng *random, const test_jpeg *from)
{
    static const uint8_t telling[] = {0, 0, MARKER, MARKER, 0xd0, 0xd1, 0xd7, 0xd9, 0x11, 0x22};
    const int size = (int)from->size;
    const int at = rng_between(random, rng_one_in(random, 3) ? 0 : size / 2, size - 1);
    const int run = rng_between(random, 1, rng_one_in(random, 4) ? size - at : 1);
    char *data;
    size_t new_size;
    FILE *out = open_jpeg(&data, &new_size);
    fwrite(from->data, 1, (size_t)at, out);
    int removed = run;
    switch (rng_between(random, 0, 6)) {
    case 0: /* a cut */
        fputc(from->data[at], out);
        removed = size - at;
        break;
    case 1: /* a lost packet */
        fputc(from->data[at + run - 1], out);
        break;
    case 2: /* a repeated packet */
        fwrite(from->data + at, 1, (size_t)run, out);
        removed = 0;
        break;
    case 3:
        for (int i = 0, byte = rng_pick(random, telling); i < run; i++)
            fputc(byte, out);
        break;
    case 4:
        for (int i = 0; i < run; i++)
            fputc(rng_between(random, 0, MARKER - 1), out);
        break;
    case 5:
        fputc(MARKER, out);
        fputc(rng_pick(random, telling), out);
        removed = 0;
        break;
    default:
        fputc(from->data[at] ^ 1 << rng_between(random, 0, 7), out);
        removed = 1;
    }
    fwrite(from->data + at + removed, 1, (size_t)(size - at - removed), out);
    assert_int_equal(fclose(out), 0);
    return (test_jpeg){(uint8_t *)data, new_size};
}

test_jpeg mutate_jpeg(rng *random, const test_jpeg *whole)
{
    test_jpeg jpeg = mutate_once(random, whole);
    while (rng_one_in(random, 3)) {
        const test_jpeg next = mutate_once(random, &jpeg);
        free(jpeg.data);
        jpeg = next;
    }
    return jpeg;
}

void make_absurd(const test_jpeg *jpeg)
{
    uint8_t *table = memmem(jpeg->data, jpeg->size, "\xff\xdb", 2);
    assert_non_null(table);
    memset(table + 5, 255, 64);
}

camsieve_status run_unfiltered(camsieve_engine *engine, camsieve_frame *input,
                               camsieve_format format, bool black, camsieve_frame **result)
{
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.format = format;
    target.range = CAMSIEVE_RANGE_FULL;
    target.black = black;
    camsieve_chain *chain = parse_chain("none");
    camsieve_stream *stream;
    assert_ok(camsieve_stream_create(engine, &stream));
    const camsieve_status status = camsieve_stream_run(stream, chain, input, 0, &target, 1, result);
    camsieve_stream_destroy(stream);
    camsieve_chain_release(chain);
    return status;
}
