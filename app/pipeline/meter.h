/* Measurements whose memory does not grow with the run. Both kinds start as zeros. */
#ifndef APP_PIPELINE_METER_H
#define APP_PIPELINE_METER_H

#include <stdint.h>

/* Durations from a microsecond to over an hour, each to about 1%. */
enum { BUCKETS_PER_OCTAVE = 32, BUCKET_COUNT = 32 * BUCKETS_PER_OCTAVE };

struct histogram {
    uint64_t buckets[BUCKET_COUNT];
    uint64_t count;
};

void histogram_add(struct histogram *histogram, int64_t duration_ns);

/* The duration that `percent` of all are within. 0 if there are none. */
double histogram_percentile_ms(const struct histogram *histogram, int percent);

/* The newest events, each with a duration. */
enum { RECENT_COUNT = 64 };

struct recent {
    struct recent_event {
        int64_t time_ns, duration_ns;
    } events[RECENT_COUNT];
    uint64_t count;
};

void recent_add(struct recent *recent, int64_t time_ns, int64_t duration_ns);

/* Events a second, over the last second or so. 0 once they have stopped. */
double recent_rate(const struct recent *recent, int64_t now_ns);

/* The mean duration over the second before the newest event. */
double recent_mean_ms(const struct recent *recent);

#endif
