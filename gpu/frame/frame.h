#ifndef GPU_FRAME_FRAME_H
#define GPU_FRAME_FRAME_H

#include "ops/jpeg_scan.h"

#include <stdatomic.h>

/* What a JPEG frame has besides its bytes, which are its first plane's only row. */
struct frame_jpeg {
    camsieve_format format; /* that it decodes to */
    camsieve_frame *pixels; /* one reference if it was decoded ahead; else NULL */
    bool lacks_chroma;      /* of those pixels only the first plane is defined */
    struct jpeg_description description;
};

struct camsieve_frame {
    atomic_int references;
    uint64_t serial; /* unique in the process, which its address is not; never 0 */
    struct image image;
    camsieve_matrix matrix;
    camsieve_range range;
    unsigned turn;            /* CAMSIEVE_TURN_ steps */
    bool mapped;              /* pinned by a pool, so its pointers are valid on the GPU too */
    void (*done)(void *user); /* called after the last release; it disposes of the frame */
    void *user;
    struct frame_jpeg jpeg; /* all zero for any other format */
};

/* Start a frame's life, with one reference and its format's usual colours. */
void frame_init(camsieve_frame *frame, const struct image *image, void (*done)(void *user),
                void *user);

/* The format in which passes find its pixels. */
camsieve_format frame_pixel_format(const camsieve_frame *frame);

#endif
