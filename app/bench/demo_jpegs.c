#include "bench/demo_jpegs.h"

#include "bench/noise.h"
#include "media/jpeg_encoder.h"
#include "source/demo/scene.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum { FPS = 30 };

/* By bilinear interpolation. */
static void enlarge(const uint8_t *drawn, size_t stride, int factor, const struct bitmap *to)
{
    for (int y = 0; y < to->height; y++) {
        uint8_t *out = bitmap_at(to, 0, y);
        const int down = y % factor;
        for (int x = 0; x < to->width; x++) {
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

bool demo_jpegs_make(struct coded_frame frames[], int count, int width, int height,
                     struct jpeg_style style)
{
    memset(frames, 0, (size_t)count * sizeof *frames);
    size_t bytes = 3 * (size_t)width * (size_t)height;
    const struct bitmap bgr = {calloc(bytes, 1), 3 * (size_t)width, width, height, 3};
    const struct jpeg_settings settings = {style.quality, .shares_chroma = true,
                                           .has_restarts = style.has_restarts,
                                           .pixel_ratio = {1, 1}};
    int drawn_width = drawn_side(width, style.softness);
    int drawn_height = drawn_side(height, style.softness);
    size_t drawn_stride = 3 * (size_t)drawn_width;
    uint8_t *drawn = malloc(drawn_stride * (size_t)drawn_height);
    struct demo_scene *scene = demo_scene_create(drawn_width, drawn_height);

    bool ok = scene && drawn && bgr.pixels;
    for (int i = 0; ok && i < count; i++) {
        demo_scene_draw(scene, i, (double)i / FPS, drawn, drawn_stride);
        enlarge(drawn, drawn_stride, style.softness, &bgr);
        add_noise(bgr.pixels, bytes, style.noise, i);
        frames[i].bytes = encode_jpeg(&bgr, settings, &frames[i].size);
        ok = frames[i].bytes != NULL;
    }
    demo_scene_destroy(scene);
    free(drawn);
    free(bgr.pixels);
    return ok;
}

void coded_frames_free(struct coded_frame frames[], int count)
{
    for (int i = 0; i < count; i++) {
        free(frames[i].bytes);
        frames[i] = (struct coded_frame){0};
    }
}
