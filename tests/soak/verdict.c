#include "soak/verdict.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Memory and mappings have some room: the pool gains a frame whenever a queue is longer than ever.
 */
static const struct trend limits[RESOURCE_COUNT] = {
    [RESOURCE_MEMORY] = {"resident KiB", .limit = 1.10},
    [RESOURCE_MAPPINGS] = {"mappings", .limit = 1.02},
    [RESOURCE_DESCRIPTORS] = {"descriptors", .limit = 1},
    [RESOURCE_THREADS] = {"threads", .limit = 1},
    [RESOURCE_WINDOWS] = {"X windows", .limit = 1},
    [RESOURCE_GPU_MEMORY] = {"GPU KiB", .limit = 1.02},
};

static int compare(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

static long median(const struct usage samples[], int count, enum resource resource)
{
    long *values = malloc((size_t)count * sizeof *values);
    if (!values)
        err(1, "malloc");
    for (int i = 0; i < count; i++)
        values[i] = samples[i].of[resource];
    qsort(values, (size_t)count, sizeof *values, compare);
    long middle = values[count / 2];
    free(values);
    return middle;
}

struct trend verdict_trend(const struct usage samples[], int count, enum resource resource)
{
    struct trend trend = limits[resource];
    if (count >= LEAST_SAMPLES) {
        int quarter = count / 4;
        trend.early = median(samples + quarter, quarter, resource);
        trend.late = median(samples + count - quarter, quarter, resource);
    }
    if (!trend.early || !trend.late) {
        trend.course = COURSE_NOT_MEASURED;
        return trend;
    }
    trend.ratio = (double)trend.late / (double)trend.early;
    trend.course = trend.ratio > trend.limit ? COURSE_GROWS : COURSE_FLAT;
    return trend;
}

const char *verdict_stats_problem(json_t *stats, const struct witness *witness)
{
    const char *backend, *chain;
    int width, height;
    double in, out, dropped, shown, seconds, fps, p50, p99;
    /* clang-format off */
    if (json_unpack(stats, "{s:s, s:s, s:i, s:i, s:F, s:F, s:F, s:F, s:F, s:F, s:{s:F, s:F}}",
            "backend", &backend, "chain", &chain, "width", &width, "height", &height,
            "frames_in", &in, "frames_out", &out, "dropped", &dropped, "frames_shown", &shown,
            "seconds", &seconds, "fps", &fps, "latency_ms", "p50", &p50, "p99", &p99) != 0)
        return "a field is missing";
    /* clang-format on */

    char size[32];
    snprintf(size, sizeof size, "%dx%d", width, height);
    if (strcmp(backend, witness->backend) != 0 || strcmp(chain, witness->chain) != 0 ||
        strcmp(size, witness->size) != 0)
        return "the back end, the chain or the size is not the last one";
    if (in != out + dropped)
        return "frames_in is not frames_out plus dropped";
    if (fmin(out, shown) < (double)witness->frames_seen)
        return "fewer frames are counted than were seen";
    if (seconds > witness->seconds)
        return "seconds is more than the run took";
    /* The demo sends a frame at once when it starts or resumes, and is a frame ahead. */
    if (in > seconds * witness->source_fps + 2 * (double)(witness->pauses + 1))
        return "more frames came in than the input sends";
    if (fabs(fps * seconds / out - 1) > 0.02)
        return "fps is not frames_out over seconds";
    return p50 > 0 && p50 <= p99 ? NULL : "the latencies are out of order";
}
