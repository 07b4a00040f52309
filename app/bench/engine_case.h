/* One of camsieve's back ends, kernels and transfers running a workload, as a case to be timed. */
#ifndef APP_BENCH_ENGINE_CASE_H
#define APP_BENCH_ENGINE_CASE_H

#include "bench/workload.h"

enum route { ROUTE_ONE_CORE, ROUTE_ALL_CORES, ROUTE_PAGEABLE, ROUTE_COPY, ROUTE_ZERO_COPY };

struct variant {
    enum route route;
    camsieve_kernel kernel; /* for CUDA */
};

static inline bool variant_is_cuda(struct variant variant)
{
    return variant.route >= ROUTE_PAGEABLE;
}

enum pixels { PIXELS_UNCHECKED, PIXELS_RIGHT, PIXELS_WRONG };

struct engine_case {
    struct bench_case base;
    const struct bench_engines *engines;
    const struct workload *workload;
    struct variant variant;
    struct bench_engine on;
    bool sleeps; /* while it waits for the GPU, as a run does; otherwise it spins */
    unsigned frames_run;
    /* Recent results are held back from the pool, so that the output buffers rotate like the
     * inputs. */
    int result_rotation;
    camsieve_frame *results[MAX_ROTATION][MAX_WORKLOAD_OUTPUTS];
};

/* The case has a problem if `engines` lacks the variant's back end. It holds no frame between
 * turns, and so needs no freeing. */
struct engine_case engine_case_make(const struct bench_engines *engines,
                                    const struct workload *workload, struct variant variant);

/* Compare a run's results with the workload's expected ones. They stay unchecked for the bus limit,
 * which filters nothing, and for a case that has a problem or fails now. */
enum pixels engine_case_check(struct engine_case *engine_case);

#endif
