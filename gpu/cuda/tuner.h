/* Finds the launch shape that suits this card, this bus and this job.
 *
 * How many blocks keep a bus full depends on its speed and latency, which no device property
 * tells. So the first runs of a job each try one candidate, timed by the GPU, and the rest use the
 * fastest. Every shape gives the same pixels, so those runs are real work and nothing stalls.
 */
#ifndef GPU_CUDA_TUNER_H
#define GPU_CUDA_TUNER_H

#include "cuda/kernels.h"

enum { TUNER_CANDIDATES = 20, TUNER_TRIES = 5, TUNER_TRIALS = 32 };

/* What a launch moves across the bus. Launches with equal traffic share a trial. */
struct traffic {
    int width, height;
    int read_planes, written_planes; /* across the bus, in units of a grey frame */
    int halo;                        /* extra rows for each band; -1 for the bus-limit kernel */
    int limited; /* 1 for limited-range luma, whose extra arithmetic needs more blocks */
};

/* The search for the best shape for one kind of traffic. It is open until every candidate has been
 * timed TUNER_TRIES times. */
struct trial {
    struct traffic traffic;
    int runs; /* timed so far */
    float times_ms[TUNER_CANDIDATES][TUNER_TRIES];
    int best;
};

/* Zero it to begin. It remembers the last TUNER_TRIALS trials. */
struct tuner {
    struct trial trials[TUNER_TRIALS];
    int next_to_forget;
};

struct trial *tuner_find(struct tuner *tuner, struct traffic traffic);

bool trial_is_open(const struct trial *trial);

/* The shape to try next, or the best once the trial is over. */
struct launch_shape trial_shape(const struct trial *trial);

/* Report how long that shape took. Only while the trial is open. */
void trial_record(struct trial *trial, float time_ms);

#endif
