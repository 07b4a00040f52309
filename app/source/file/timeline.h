/* From a file's timestamps to times that start at 0 and always advance. A frame's time is its stamp
 * plus one offset, so that a bad stamp moves no frame but its own. The offset changes only where
 * the file's clock jumps or starts over.
 */
#ifndef APP_SOURCE_FILE_TIMELINE_H
#define APP_SOURCE_FILE_TIMELINE_H

#include <stdbool.h>
#include <stdint.h>

/* Set the first two members. The rest starts as zeros. */
struct timeline {
    int64_t period_ns;  /* nominal */
    int64_t max_gap_ns; /* a longer one is a jump */

    int64_t earliest_ns, due_ns; /* for the next frame: its least time, and the one expected */
    bool has_offset;             /* clear it where the file starts over */
    int64_t offset_ns, stamp_ns;
    bool has_ticked; /* a stamp has differed from the one before */
    int64_t repeats; /* of that stamp */
};

/* The next frame's time. Its stamp may be AV_NOPTS_VALUE, and its duration 0. */
int64_t timeline_place(struct timeline *timeline, int64_t stamp_ns, int64_t duration_ns);

#endif
