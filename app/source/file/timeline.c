#include "source/file/timeline.h"

#include "base/clock.h"

#include <libavutil/avutil.h>

/* A stamp further behind than this is no frame out of order: the file's clock has jumped. */
enum { MAX_PERIODS_BEHIND = 2 };

enum { MAX_BROADCAST_GAP_S = 10 };

struct timeline timeline_start(const struct demux *demux)
{
    return (struct timeline){
        .period_ns = rate_time_ns(demux->rate, 1),
        .max_gap_ns = (demux->times_may_jump ? MAX_BROADCAST_GAP_S : MAX_FRAME_SECONDS) * NS_PER_S};
}

void timeline_resume(struct timeline *timeline, const struct timeline *whole, int64_t time_ns)
{
    timeline->has_offset = timeline->has_ticked = true;
    timeline->offset_ns = whole->offset_ns;
    timeline->stamp_ns = AV_NOPTS_VALUE;
    timeline->due_ns = time_ns; /* the best guess for a frame without a stamp */
}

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

struct frame_times timeline_place(struct timeline *timeline, const struct demux *demux,
                                  const struct decoded *decoded)
{
    const AVRational unit = demux->stream->time_base, ns = {1, NS_PER_S};
    const int64_t stamp_ns =
        av_rescale_q_rnd(decoded->timestamp, unit, ns, AV_ROUND_NEAR_INF | AV_ROUND_PASS_MINMAX);
    int64_t duration_ns = av_rescale_q(FFMAX(decoded->duration, 0), unit, ns);
    if (duration_ns < NS_PER_MS || duration_ns > timeline->max_gap_ns)
        duration_ns = 0;
    int64_t time_ns =
        stamp_ns == AV_NOPTS_VALUE ? timeline->due_ns : follow_stamp(timeline, stamp_ns);
    time_ns = FFMAX(time_ns, timeline->earliest_ns);
    timeline->earliest_ns = av_sat_add64(time_ns, NS_PER_MS);
    timeline->due_ns = av_sat_add64(time_ns, duration_ns ? duration_ns : timeline->period_ns);
    return (struct frame_times){time_ns, duration_ns};
}
