#include "source/file/jpeg_stream.h"

#include <string.h>

enum { START = 0xd8, END = 0xd9, SCAN = 0xda, MAX_DEPTH = 4 };

/* Pictures nest: a header may hold a thumbnail, or be cut off by the next frame. */
struct nesting {
    uint8_t *starts[MAX_DEPTH];
    int depth;
    uint8_t *scanned; /* the start of the picture that the latest scan belongs to */
    bool has_headless_scan;
};

/* Tables hold any bytes, so a marker counts only with what must come before or after it. */
static void take_marker(struct nesting *nesting, uint8_t *marker, ptrdiff_t bytes_left)
{
    uint8_t *current = nesting->depth ? nesting->starts[nesting->depth - 1] : NULL;
    if (bytes_left < 5)
        return;
    if (marker[1] == START && marker[2] == 0xff && nesting->depth < MAX_DEPTH) {
        nesting->starts[nesting->depth++] = marker;
    } else if (marker[1] == END && current && current == nesting->scanned) {
        nesting->depth--;
    } else if (marker[1] == SCAN && marker[2] == 0 && marker[3] == 6 + 2 * marker[4]) {
        nesting->has_headless_scan |= !current;
        nesting->scanned = current ? current : nesting->scanned;
    }
}

bool jpeg_stream_find_remains(AVPacket *packet)
{
    struct nesting nesting = {0};
    uint8_t *const end = packet->data + packet->size;
    for (uint8_t *at = packet->data; (at = memchr(at, 0xff, end - at)); at++)
        take_marker(&nesting, at, end - at);
    if (!nesting.scanned || nesting.scanned == nesting.starts[0])
        return nesting.has_headless_scan;
    packet->data = nesting.scanned;
    packet->size = (int)(end - nesting.scanned);
    return true;
}
