/* The transparent level of a grey PNG of fewer than 8 bits, which FFmpeg's decoder overlooks. */
#ifndef APP_SOURCE_FILE_PNG_KEY_H
#define APP_SOURCE_FILE_PNG_KEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `data` is a PNG, with or without its signature, or anything else. False if it is no such PNG;
 * otherwise *level is that level, stretched to 8 bits. */
bool png_key_find(const uint8_t *data, size_t size, uint8_t *level);

#endif
