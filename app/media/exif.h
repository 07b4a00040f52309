/* The tags of EXIF and TIFF that change a picture, and that FFmpeg does not apply. */
#ifndef APP_MEDIA_EXIF_H
#define APP_MEDIA_EXIF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The CAMSIEVE_TURN_ steps that a whole JPEG, PNG, WebP or TIFF file asks for; otherwise 0. */
unsigned exif_orientation(const uint8_t *data, size_t size);

/* Whether this is a TIFF file whose colours are multiplied by its alpha. */
bool exif_has_associated_alpha(const uint8_t *data, size_t size);

#endif
