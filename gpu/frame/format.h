/* How each pixel format lies in memory. More of it is in camsieve_private.h. */
#ifndef GPU_FRAME_FORMAT_H
#define GPU_FRAME_FORMAT_H

#include "camsieve_private.h"
#include "ops/image.h"

enum { PAGE_BYTES = 4096 };

/* CAMSIEVE_OK if a frame may have this format and size. */
camsieve_status format_check(camsieve_format format, int width, int height);

/* The bytes that the engine's own layout takes for an image of this format and size. */
size_t image_bytes(const struct image *image);

/* Point an image's planes and strides into `memory`, which holds image_bytes(). */
void image_place(struct image *image, uint8_t *memory);

/* A stored picture after these CAMSIEVE_TURN_ steps, as grey or BGR. */
camsieve_shape upright_shape(const struct image *stored, unsigned turn);

#endif
