/* One of camsieve's ways to do a job, as a lane in a race. */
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

struct entrant {
    struct lane lane;
    const struct rig *rig;
    const struct workload *workload;
    struct variant variant;
    camsieve_engine *engine;
    unsigned steps;
    /* Recent results are kept from the pool, so that the output buffers rotate too. */
    int result_rotation;
    camsieve_frame *results[MAX_ROTATION][MAX_JOB_OUTPUTS];
};

/* The lane has a problem if the rig lacks the variant's back end. It holds no frame while it rests,
 * and so needs no freeing. */
struct entrant entrant_make(const struct rig *rig, const struct workload *workload,
                            struct variant variant);

/* Compare a run's results with the workload's expected ones. They stay unchecked for the bus limit,
 * which makes no picture, and for a lane that has or now meets a problem. */
enum pixels entrant_check(struct entrant *entrant);

#endif
