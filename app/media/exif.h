/* The one EXIF tag that changes a picture: its orientation. */
#ifndef APP_MEDIA_EXIF_H
#define APP_MEDIA_EXIF_H

#include <stddef.h>
#include <stdint.h>

/* The CAMSIEVE_TURN_ steps that a whole JPEG, PNG, WebP or TIFF file asks for; otherwise 0. */
unsigned exif_orientation(const uint8_t *data, size_t size);

#endif
