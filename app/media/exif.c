#include "media/exif.h"

#include "camsieve_private.h"

#include <string.h>

enum { ORIENTATION_TAG = 0x112, EXTRA_SAMPLES_TAG = 0x152 };

/* Every access goes through skip(), number() and has(), which never leave the data. */
struct bytes {
    const uint8_t *data;
    size_t size;
    bool big_endian;
};

static struct bytes skip(struct bytes bytes, uint64_t count)
{
    if (count >= bytes.size)
        return (struct bytes){0};
    return (struct bytes){bytes.data + count, bytes.size - count, bytes.big_endian};
}

static uint64_t number(struct bytes bytes, size_t offset, size_t length)
{
    uint64_t value = 0;
    if (offset + length <= bytes.size)
        for (size_t i = 0; i < length; i++)
            value = value << 8 | bytes.data[offset + (bytes.big_endian ? i : length - 1 - i)];
    return value;
}

static bool has(struct bytes bytes, size_t offset, const char *text)
{
    return offset + strlen(text) <= bytes.size && !memcmp(bytes.data + offset, text, strlen(text));
}

static struct bytes find_in_jpeg(struct bytes file)
{
    file.big_endian = true;
    for (struct bytes segment = skip(file, 2); has(segment, 0, "\xff");
         segment = skip(segment, 2 + number(segment, 2, 2)))
        if (has(segment, 1, "\xe1") && has(segment, 4, "Exif"))
            return skip(segment, 4);
    return (struct bytes){0};
}

static struct bytes find_in_png(struct bytes file)
{
    file.big_endian = true;
    struct bytes chunk = skip(file, 8);
    while (chunk.size && !has(chunk, 4, "eXIf"))
        chunk = skip(chunk, 12 + number(chunk, 0, 4));
    return skip(chunk, 8);
}

static struct bytes find_in_webp(struct bytes file)
{
    struct bytes chunk = skip(file, 12);
    while (chunk.size && !has(chunk, 0, "EXIF"))
        chunk = skip(chunk, 8 + (number(chunk, 4, 4) + 1) / 2 * 2);
    return skip(chunk, 8);
}

/* EXIF is a TIFF file within the file. Returns the tag's value, or 0. */
static uint64_t read_tag(struct bytes tiff, unsigned tag)
{
    enum { ENTRY_BYTES = 12 };
    if (has(tiff, 0, "Exif"))
        tiff = skip(tiff, 6);
    tiff.big_endian = has(tiff, 0, "MM");
    if (number(tiff, 2, 2) != 42)
        return 0;
    const struct bytes directory = skip(tiff, number(tiff, 4, 4));
    for (uint64_t i = 0; i < number(directory, 0, 2); i++) {
        const struct bytes entry = skip(directory, 2 + i * ENTRY_BYTES);
        if (number(entry, 0, 2) == tag)
            return number(entry, 8, 2);
    }
    return 0;
}

unsigned exif_orientation(const uint8_t *data, size_t size)
{
    static const unsigned steps[] = {
        [2] = CAMSIEVE_TURN_MIRROR,
        [3] = CAMSIEVE_TURN_MIRROR | CAMSIEVE_TURN_FLIP,
        [4] = CAMSIEVE_TURN_FLIP,
        [5] = CAMSIEVE_TURN_TRANSPOSE,
        [6] = CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_MIRROR,
        [7] = CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_MIRROR | CAMSIEVE_TURN_FLIP,
        [8] = CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_FLIP,
    };
    const struct bytes file = {data, size, false};
    const uint64_t value = read_tag(has(file, 0, "\xff\xd8") ? find_in_jpeg(file)
                                    : has(file, 1, "PNG")    ? find_in_png(file)
                                    : has(file, 8, "WEBP")   ? find_in_webp(file)
                                                             : file,
                                    ORIENTATION_TAG);
    return value < sizeof steps / sizeof *steps ? steps[value] : 0;
}

bool exif_has_associated_alpha(const uint8_t *data, size_t size)
{
    enum { ASSOCIATED_ALPHA = 1 };
    return read_tag((struct bytes){data, size, false}, EXTRA_SAMPLES_TAG) == ASSOCIATED_ALPHA;
}
