/* A chain with its outputs, the frames to run it on, and the pixels that it must give. */
#ifndef APP_BENCH_WORKLOAD_H
#define APP_BENCH_WORKLOAD_H

#include "bench/engines.h"

enum { MAX_ROTATION = 8, MAX_WORKLOAD_OUTPUTS = 4 };

struct workload_spec {
    camsieve_chain *chain; /* borrowed */
    camsieve_format format;
    int width, height;
    int output_count;
    camsieve_output outputs[MAX_WORKLOAD_OUTPUTS];
};

/* The inputs are noise, the same on every run. There are several, so that none stays cached. */
struct workload {
    struct workload_spec spec;
    int rotation;
    camsieve_frame *pageable[MAX_ROTATION];
    camsieve_frame *pinned[MAX_ROTATION];           /* the same pixels, if there is CUDA */
    camsieve_frame *expected[MAX_WORKLOAD_OUTPUTS]; /* the results of input 0 */
};

/* Make the inputs. Free the workload even after a failure. */
camsieve_status workload_create(struct workload *workload, const struct bench_engines *engines,
                                const struct workload_spec *spec);

/* Fill in `expected` with the reference engine. Call it again after changing the spec's chain. */
camsieve_status workload_expect(struct workload *workload, const struct bench_engines *engines);

void workload_free(struct workload *workload);

/* How many sets of frames like these to rotate through: fewer where they are large. */
int rotation_for(camsieve_frame *const frames[], int count);

/* Release the frames, the last first, and leave NULL. */
void frames_release(camsieve_frame *frames[], int count);

#endif
