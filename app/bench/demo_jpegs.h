/* The demo scene as a webcam would send it: 4:2:2 JPEGs with the standard Huffman tables. */
#ifndef APP_BENCH_DEMO_JPEGS_H
#define APP_BENCH_DEMO_JPEGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct coded_frame {
    uint8_t *bytes;
    size_t size;
};

struct jpeg_style {
    int quality;
    int noise;    /* each sample moves by up to so many levels, as a sensor's do */
    int softness; /* the scene is drawn so many times smaller and enlarged; 1 leaves it sharp */
    bool has_restarts; /* a marker after each row of blocks */
};

/* A frame of a video call. At 1080p it has 317 KiB, about as one of a person in a room does. */
#define CALL_FRAME_STYLE ((struct jpeg_style){.quality = 85, .noise = 5, .softness = 4})

/* The scene's first frames at 30 a second, the same on every run. False without memory; free the
 * frames in either case. */
bool demo_jpegs_make(struct coded_frame frames[], int count, int width, int height,
                     struct jpeg_style style);

void coded_frames_free(struct coded_frame frames[], int count);

#endif
