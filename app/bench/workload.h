/* A chain with its outputs, the frames to run it on, and the pixels that it must give. */
#ifndef APP_BENCH_WORKLOAD_H
#define APP_BENCH_WORKLOAD_H

#include "bench/demo_jpegs.h"
#include "bench/engines.h"

enum { MAX_ROTATION = 8, MAX_WORKLOAD_OUTPUTS = 4 };

struct workload_spec {
    camsieve_chain *chain; /* borrowed */
    camsieve_format format;
    int width, height;
    bool has_restarts; /* of JPEGs */
    int output_count;
    camsieve_target outputs[MAX_WORKLOAD_OUTPUTS];
};

/* The inputs are noise, or for JPEG the frames of a call. They are the same on every run, and there
 * are several, so that none stays cached. */
struct workload {
    struct workload_spec spec;
    int rotation;
    struct coded_frame jpegs[MAX_ROTATION]; /* for JPEG, in place of the next two */
    camsieve_frame *pageable[MAX_ROTATION];
    camsieve_frame *pinned[MAX_ROTATION];           /* the same pixels, if there is CUDA */
    camsieve_frame *expected[MAX_WORKLOAD_OUTPUTS]; /* of input 0, after input 1 in a new stream */
};

/* A stage's picture at its own size. YUV is limited-range BT.601. */
camsieve_target workload_output(int stage, camsieve_format format);

/* Make the inputs. Free the workload even after a failure. */
camsieve_status workload_create(struct workload *workload, const struct bench_engines *engines,
                                const struct workload_spec *spec);

/* Input `index`, of any number, for this engine. The caller releases it. A JPEG is handed to the
 * engine anew, as a camera's would be. */
camsieve_status workload_input(const struct workload *workload, camsieve_engine *engine,
                               bool is_pinned, unsigned index, camsieve_frame **input);

/* The mean size of the JPEGs; 0 for other formats. */
size_t workload_jpeg_bytes(const struct workload *workload);

/* Fill in `expected` with the reference engine. Call it again after changing the spec's chain. */
camsieve_status workload_expect(struct workload *workload, const struct bench_engines *engines);

/* Why one of these calls has just failed. */
const char *workload_problem(camsieve_status status);

void workload_free(struct workload *workload);

/* How many sets of frames like these to rotate through: fewer where they are large. */
int rotation_for(camsieve_frame *const frames[], int count);

/* Release the frames, the last first, and leave NULL. */
void frames_release(camsieve_frame *frames[], int count);

#endif
