/* One JPEG, from a camera or a file, into a frame from the pool, through libjpeg-turbo.
 * There is no state between pictures, so any number of threads may decode at once.
 */
#ifndef APP_MEDIA_JPEG_H
#define APP_MEDIA_JPEG_H

#include "media/fill.h"

/* YCbCr stays YUV, for the engine to turn into colour, or with `luma_only` becomes grey.
 * Missing Huffman tables, stray bytes and a missing end marker pass quietly. A picture that is cut
 * short or has bad codes is FILL_BROKEN. *frame is NULL unless the result is FILL_DONE. */
enum fill jpeg_decode(camsieve_engine *engine, const uint8_t *data, size_t size, bool luma_only,
                      camsieve_frame **frame, struct fault *fault);

/* The same for a still picture, which no next frame makes up for: FILL_BROKEN comes with a frame if
 * the header is whole. What is missing from it is grey. */
enum fill jpeg_salvage(camsieve_engine *engine, const uint8_t *data, size_t size, bool luma_only,
                       camsieve_frame **frame, struct fault *fault);

struct jpeg_header {
    int width, height;    /* 0 if the header cannot be read */
    bool has_attachments; /* it lists previews or the like after its end (MPF) */
    bool is_deep_or_lossless;
};

/* False if memory ran out. */
bool jpeg_peek(const uint8_t *data, size_t size, struct jpeg_header *header);

/* Whether this is a valid JPEG that jpeg_decode() would not turn into a frame `frame_height` high:
 * a deep or lossless one, or the first field of an interlaced pair. */
bool jpeg_needs_ffmpeg(const struct jpeg_header *header, int frame_height);

#endif
