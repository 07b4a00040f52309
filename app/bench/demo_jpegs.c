#include "bench/demo_jpegs.h"

#include "bench/noise.h"
#include "source/demo/scene.h"

#include <stdio.h> /* before jpeglib.h, which needs it */

#include <jpeglib.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { FPS = 30 };

struct encoding {
    struct jpeg_compress_struct encoder;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    int width, height;
    struct jpeg_style style;
    uint8_t *bgr; /* unpadded rows */
};

/* By bilinear interpolation. */
static void enlarge(const uint8_t *drawn, size_t stride, struct encoding *encoding)
{
    const int factor = encoding->style.softness;
    uint8_t *out = encoding->bgr;
    for (int y = 0; y < encoding->height; y++) {
        const int down = y % factor;
        for (int x = 0; x < encoding->width; x++) {
            const int across = x % factor;
            const uint8_t *above = drawn + (size_t)(y / factor) * stride + 3 * (size_t)(x / factor);
            const uint8_t *below = down ? above + stride : above;
            const int next = across ? 3 : 0;
            for (int i = 0; i < 3; i++) {
                int upper = above[i] * (factor - across) + above[i + next] * across;
                int lower = below[i] * (factor - across) + below[i + next] * across;
                *out++ = (uint8_t)((upper * (factor - down) + lower * down) / (factor * factor));
            }
        }
    }
}

/* The pixels that enlarge() reads along a side. */
static int drawn_side(int side, int factor)
{
    return (side - 1 + factor - 1) / factor + 1;
}

static void add_noise(uint8_t *samples, size_t count, int most, int seed)
{
    uint64_t state = noise_start(seed);
    for (size_t i = 0; i < count; i++) {
        int change = (int)((noise_next(&state) >> 32) * (uint64_t)(2 * most + 1) >> 32) - most;
        samples[i] = (uint8_t)MAX(0, MIN(samples[i] + change, UINT8_MAX));
    }
}

static void escape_from_jpeg(j_common_ptr encoder)
{
    longjmp(((struct encoding *)encoder)->escape, 1);
}

static bool compress(struct encoding *encoding, FILE *out)
{
    struct jpeg_compress_struct *encoder = &encoding->encoder;
    encoder->err = jpeg_std_error(&encoding->errors);
    encoding->errors.error_exit = escape_from_jpeg;
    if (setjmp(encoding->escape))
        return false;

    jpeg_create_compress(encoder);
    jpeg_stdio_dest(encoder, out);
    encoder->image_width = (JDIMENSION)encoding->width;
    encoder->image_height = (JDIMENSION)encoding->height;
    encoder->input_components = 3;
    encoder->in_color_space = JCS_EXT_BGR;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, encoding->style.quality, TRUE);
    encoder->comp_info[0].v_samp_factor = 1; /* the default is 4:2:0 */
    encoder->restart_in_rows = encoding->style.has_restarts;
    jpeg_start_compress(encoder, TRUE);
    while (encoder->next_scanline < encoder->image_height) {
        JSAMPROW row = encoding->bgr + 3 * (size_t)encoding->width * encoder->next_scanline;
        jpeg_write_scanlines(encoder, &row, 1);
    }
    jpeg_finish_compress(encoder);
    return true;
}

static bool encode(struct encoding *encoding, struct coded_frame *frame)
{
    char *bytes = NULL;
    FILE *memory = open_memstream(&bytes, &frame->size);
    if (!memory)
        return false;
    bool is_compressed = compress(encoding, memory);
    jpeg_destroy_compress(&encoding->encoder);
    bool is_closed = fclose(memory) == 0;
    frame->bytes = (uint8_t *)bytes;
    return is_compressed && is_closed && bytes;
}

bool demo_jpegs_make(struct coded_frame frames[], int count, int width, int height,
                     struct jpeg_style style)
{
    memset(frames, 0, (size_t)count * sizeof *frames);
    size_t bytes = 3 * (size_t)width * (size_t)height;
    struct encoding encoding = {
        .width = width, .height = height, .style = style, .bgr = calloc(bytes, 1)};
    int drawn_width = drawn_side(width, style.softness);
    int drawn_height = drawn_side(height, style.softness);
    size_t drawn_stride = 3 * (size_t)drawn_width;
    uint8_t *drawn = malloc(drawn_stride * (size_t)drawn_height);
    struct demo_scene *scene = demo_scene_create(drawn_width, drawn_height);

    bool ok = scene && drawn && encoding.bgr;
    for (int i = 0; ok && i < count; i++) {
        demo_scene_draw(scene, i, (double)i / FPS, drawn, drawn_stride);
        enlarge(drawn, drawn_stride, &encoding);
        add_noise(encoding.bgr, bytes, style.noise, i);
        ok = encode(&encoding, &frames[i]);
    }
    demo_scene_destroy(scene);
    free(drawn);
    free(encoding.bgr);
    return ok;
}

void coded_frames_free(struct coded_frame frames[], int count)
{
    for (int i = 0; i < count; i++) {
        free(frames[i].bytes);
        frames[i] = (struct coded_frame){0};
    }
}
