/* The drivers that source.c chooses among, besides the demo and cameras. */
#ifndef APP_SOURCE_REGISTRY_REGISTRY_H
#define APP_SOURCE_REGISTRY_REGISTRY_H

#include "base/clock.h"
#include "source/source.h"

#include <libavutil/mathematics.h>

extern const struct source_driver url_source;  /* whatever videoio takes */
extern const struct source_driver y4m_source;  /* Y4M, from a file or a pipe */
extern const struct source_driver file_source; /* any other video or picture file */

/* For an input that states no rate, or none that can be believed. It is FFmpeg's choice too. */
#define DEFAULT_RATE ((struct rate){25, 1})

/* A frame that claims to last longer is damaged, and its times could overflow. */
enum { MAX_FRAME_SECONDS = 24 * 60 * 60 };

/* How long `frames` frames last. */
static inline int64_t rate_time_ns(struct rate rate, int64_t frames)
{
    return av_rescale(frames, rate.seconds * NS_PER_S, rate.frames);
}

#endif
