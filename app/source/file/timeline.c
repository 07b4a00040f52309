#include "source/file/timeline.h"

#include "base/clock.h"

#include <libavutil/avutil.h>

/* A stamp further behind than this is no frame out of order: the file's clock has jumped. */
enum { MAX_PERIODS_BEHIND = 2 };

static int64_t follow_stamp(struct timeline *timeline, int64_t stamp_ns)
{
    const bool is_repeat = timeline->has_offset && stamp_ns == timeline->stamp_ns;
    timeline->repeats = is_repeat ? timeline->repeats + 1 : 0;
    timeline->has_ticked = timeline->has_offset && (timeline->has_ticked || !is_repeat);
    timeline->stamp_ns = stamp_ns;
    const int64_t time_ns = av_sat_add64(stamp_ns, timeline->offset_ns);
    if (is_repeat && (timeline->repeats > 1 || !timeline->has_ticked)) /* the clock is stuck */
        return av_sat_add64(time_ns, av_rescale(timeline->repeats, timeline->period_ns, 1));

    const int64_t gap_ns = av_sat_sub64(time_ns, timeline->earliest_ns);
    if (timeline->has_offset && gap_ns <= timeline->max_gap_ns &&
        gap_ns >= -MAX_PERIODS_BEHIND * timeline->period_ns - NS_PER_MS)
        return time_ns;
    timeline->has_offset = true;
    timeline->offset_ns = av_sat_sub64(timeline->due_ns, stamp_ns);
    return timeline->due_ns;
}

int64_t timeline_place(struct timeline *timeline, int64_t stamp_ns, int64_t duration_ns)
{
    int64_t time_ns =
        stamp_ns == AV_NOPTS_VALUE ? timeline->due_ns : follow_stamp(timeline, stamp_ns);
    time_ns = FFMAX(time_ns, timeline->earliest_ns);
    timeline->earliest_ns = av_sat_add64(time_ns, NS_PER_MS);
    timeline->due_ns = av_sat_add64(time_ns, duration_ns ? duration_ns : timeline->period_ns);
    return time_ns;
}
