/* From a file's timestamps to times that start at 0 and always advance. A frame's time is its stamp
 * plus one offset, so that a bad stamp moves no frame but its own. The offset changes only where
 * the file's clock jumps or starts over.
 */
#ifndef APP_SOURCE_FILE_TIMELINE_H
#define APP_SOURCE_FILE_TIMELINE_H

#include "source/file/decoder.h"

struct timeline {
    int64_t period_ns;  /* nominal */
    int64_t max_gap_ns; /* a longer one is a jump */

    int64_t earliest_ns, due_ns; /* for the next frame: its least time, and the one expected */
    bool has_offset;             /* clear it where the file starts over */
    int64_t offset_ns, stamp_ns;
    bool has_ticked; /* a stamp has differed from the one before */
    int64_t repeats; /* of that stamp */
};

struct timeline timeline_start(const struct demux *demux);

/* For a timeline that has just started, in a file that has been sought to a key frame before
 * `time_ns`: keep the times that frames have on the timeline `whole`, which began at the start. */
void timeline_resume(struct timeline *timeline, const struct timeline *whole, int64_t time_ns);

struct frame_times {
    int64_t time_ns;
    int64_t duration_ns; /* 0 unless the file states one that can be believed */
};

/* Those of the next frame. */
struct frame_times timeline_place(struct timeline *timeline, const struct demux *demux,
                                  const struct decoded *decoded);

#endif
