/* Whether a run's figures are good. */
#ifndef TESTS_SOAK_VERDICT_H
#define TESTS_SOAK_VERDICT_H

#include "soak/usage.h"

#include <jansson.h>

enum { LEAST_SAMPLES = 4 };

/* The first quarter of the samples is warm-up. Early is the median of the second quarter, and late
 * that of the last. */
struct trend {
    const char *name;
    long early, late;
    double ratio, limit;
    enum course { COURSE_FLAT, COURSE_GROWS, COURSE_NOT_MEASURED } course;
};

struct trend verdict_trend(const struct usage samples[], int count, enum resource resource);

/* What was seen of the run from outside. */
struct witness {
    const char *backend, *size, *chain; /* at the end */
    double seconds, source_fps;
    long frames_seen, pauses;
};

/* The first thing in the program's --stats that cannot be true, or NULL. */
const char *verdict_stats_problem(json_t *stats, const struct witness *witness);

#endif
