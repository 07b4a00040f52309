/* Timing, for the two programs here. */
#ifndef TESTS_NET_STOPWATCH_H
#define TESTS_NET_STOPWATCH_H

#include <stdlib.h>
#include <time.h>

enum { TIMED_RUNS = 501 };

static inline double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static inline double median_time(double times[TIMED_RUNS])
{
    qsort(times, TIMED_RUNS, sizeof *times, compare_times);
    return times[TIMED_RUNS / 2];
}

#endif
