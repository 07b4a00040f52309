#include "source/file/png_key.h"

#include <libavutil/intreadwrite.h>
#include <string.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"

/* A chunk is a length, a name, its contents and a checksum. */
enum { NAME_AT = 4, CONTENTS_AT = 8, FRAMING_BYTES = 12 };
enum { HEADER_BYTES = 13, DEPTH_AT = 8, COLOUR_TYPE_AT = 9, TYPE_GREY = 0, KEY_BYTES = 2 };

/* The contents of the first chunk with this name and length, or NULL. */
static const uint8_t *find_chunk(const uint8_t *data, size_t size, const char *name,
                                 uint32_t length)
{
    while (size >= FRAMING_BYTES && AV_RB32(data) <= size - FRAMING_BYTES) {
        if (AV_RB32(data) == length && memcmp(data + NAME_AT, name, strlen(name)) == 0)
            return data + CONTENTS_AT;
        size -= FRAMING_BYTES + AV_RB32(data);
        data += FRAMING_BYTES + AV_RB32(data);
    }
    return NULL;
}

bool png_key_find(const uint8_t *data, size_t size, uint8_t *level)
{
    if (size >= strlen(SIGNATURE) && memcmp(data, SIGNATURE, strlen(SIGNATURE)) == 0) {
        data += strlen(SIGNATURE);
        size -= strlen(SIGNATURE);
    }
    const uint8_t *header = find_chunk(data, size, "IHDR", HEADER_BYTES);
    const uint8_t *key = find_chunk(data, size, "tRNS", KEY_BYTES);
    if (!header || !key || header[COLOUR_TYPE_AT] != TYPE_GREY || header[DEPTH_AT] < 1 ||
        header[DEPTH_AT] >= 8)
        return false;
    const unsigned white = (1u << header[DEPTH_AT]) - 1;
    *level = (uint8_t)((AV_RB16(key) & white) * UINT8_MAX / white);
    return true;
}
