#include "cuda/tuner.h"

#include <stdlib.h>
#include <string.h>

static struct launch_shape candidate(int index)
{
    static const int blocks[] = {6, 8, 12, 16, 20, 24, 32, 40, 48, 64};
    static const int rows_in_flight[] = {FEW_ROWS_IN_FLIGHT, MANY_ROWS_IN_FLIGHT};
    enum { DEPTHS = sizeof rows_in_flight / sizeof *rows_in_flight };
    _Static_assert(sizeof blocks / sizeof *blocks * DEPTHS == TUNER_CANDIDATES, "");
    return (struct launch_shape){blocks[index / DEPTHS], rows_in_flight[index % DEPTHS]};
}

struct trial *tuner_find(struct tuner *tuner, struct traffic traffic)
{
    for (int i = 0; i < TUNER_TRIALS; i++)
        if (memcmp(&tuner->trials[i].traffic, &traffic, sizeof traffic) == 0)
            return &tuner->trials[i];
    struct trial *trial = &tuner->trials[tuner->next_to_forget];
    tuner->next_to_forget = (tuner->next_to_forget + 1) % TUNER_TRIALS;
    *trial = (struct trial){.traffic = traffic};
    return trial;
}

bool trial_is_open(const struct trial *trial)
{
    return trial->runs < TUNER_CANDIDATES * TUNER_TRIES;
}

struct launch_shape trial_shape(const struct trial *trial)
{
    return candidate(trial_is_open(trial) ? trial->runs % TUNER_CANDIDATES : trial->best);
}

static int compare_times(const void *a, const void *b)
{
    float first = *(const float *)a;
    float second = *(const float *)b;
    return (first > second) - (first < second);
}

void trial_record(struct trial *trial, float time_ms)
{
    trial->times_ms[trial->runs % TUNER_CANDIDATES][trial->runs / TUNER_CANDIDATES] = time_ms;
    trial->runs++;
    if (trial_is_open(trial))
        return;
    enum { MEDIAN = TUNER_TRIES / 2 };
    for (int i = 0; i < TUNER_CANDIDATES; i++) {
        qsort(trial->times_ms[i], TUNER_TRIES, sizeof time_ms, compare_times);
        if (trial->times_ms[i][MEDIAN] < trial->times_ms[trial->best][MEDIAN])
            trial->best = i;
    }
}
