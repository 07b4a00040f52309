#include "pipeline/meter.h"

#include "base/clock.h"

#include <math.h>

#define FIRST_BUCKET_NS 1000.0
#define STALE_NS (2 * NS_PER_S)

void histogram_add(struct histogram *histogram, int64_t duration_ns)
{
    double octaves = log2(fmax((double)duration_ns / FIRST_BUCKET_NS, 1));
    histogram->buckets[(int)fmin(octaves * BUCKETS_PER_OCTAVE, BUCKET_COUNT - 1)]++;
    histogram->count++;
}

double histogram_percentile_ms(const struct histogram *histogram, int percent)
{
    if (histogram->count == 0)
        return 0;
    int bucket = 0;
    uint64_t within = histogram->buckets[0];
    while (within * 100 < histogram->count * (uint64_t)percent)
        within += histogram->buckets[++bucket];
    return FIRST_BUCKET_NS * exp2((bucket + 0.5) / BUCKETS_PER_OCTAVE) / NS_PER_MS;
}

void recent_add(struct recent *recent, int64_t time_ns, int64_t duration_ns)
{
    recent->events[recent->count++ % RECENT_COUNT] = (struct recent_event){time_ns, duration_ns};
}

/* Age 0 is the newest. */
static struct recent_event event_at(const struct recent *recent, int age)
{
    return recent->events[(recent->count - 1 - (uint64_t)age) % RECENT_COUNT];
}

static int count_within(const struct recent *recent, int64_t span_ns)
{
    int count = 0;
    while (count < RECENT_COUNT && (uint64_t)count < recent->count &&
           event_at(recent, 0).time_ns - event_at(recent, count).time_ns <= span_ns)
        count++;
    return count;
}

double recent_rate(const struct recent *recent, int64_t now_ns)
{
    int count = count_within(recent, NS_PER_S);
    if (count < 2) /* a slow source */
        count = count_within(recent, STALE_NS);
    if (count < 2 || now_ns - event_at(recent, 0).time_ns > STALE_NS)
        return 0;
    int64_t span_ns = event_at(recent, 0).time_ns - event_at(recent, count - 1).time_ns;
    return span_ns > 0 ? (count - 1) * (double)NS_PER_S / (double)span_ns : 0;
}

double recent_mean_ms(const struct recent *recent)
{
    int count = count_within(recent, NS_PER_S);
    double sum_ns = 0;
    for (int age = 0; age < count; age++)
        sum_ns += (double)event_at(recent, age).duration_ns;
    return count ? sum_ns / count / NS_PER_MS : 0;
}
