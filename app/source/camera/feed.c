#include "source/camera/feed.h"

#include <errno.h>

struct jpeg_pool *feed_create_jpegs(const struct source_config *config, struct fault *fault)
{
    struct jpeg_pool *jpegs = jpeg_pool_create(JPEG_LIVE, config->threads, config->engine);
    if (!jpegs)
        (errno == EAGAIN ? fault_no_threads : fault_no_memory)(fault);
    return jpegs;
}

enum feed_event feed_collect_jpegs(struct jpeg_pool *jpegs, struct feed_result *result)
{
    for (struct jpeg_result decoded; jpeg_pool_take(jpegs, &decoded);) {
        result->lost += !decoded.frame || result->frame;
        if (decoded.fill == FILL_BROKEN || decoded.fill == FILL_FAILED)
            result->fault = decoded.fault;
        if (decoded.frame || decoded.fill == FILL_FAILED) {
            camsieve_frame_release(result->frame);
            result->frame = decoded.frame;
            result->captured_ns = decoded.times.timestamp;
            result->arrival_ns = decoded.times.arrival;
        }
        if (decoded.fill == FILL_FAILED)
            return FEED_FAILED;
    }
    return result->frame ? FEED_FRAME : FEED_QUIET;
}
