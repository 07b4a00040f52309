/* A peer as a lane in a race. */
#ifndef TESTS_BENCH_SUITE_PEER_CASE_H
#define TESTS_BENCH_SUITE_PEER_CASE_H

#include "bench/peers/peer.h"
#include "suite.h"

struct rival_config {
    const char *file; /* of its shared object, without ".so" */
    bool is_cuda;     /* it gets pinned frames */
    const char *graph;
};

struct rival {
    struct lane lane;
    const struct peer *peer; /* NULL if it cannot run here; the lane's problem says why */
    struct peer_job job;
    bool is_open;
    const struct workload *workload;
    camsieve_frame *const *inputs;
    camsieve_frame *outputs[MAX_ROTATION];
    unsigned steps;
};

/* Load the peer, and find its fastest setting in a short race. */
void rival_open(struct rival *rival, const struct suite *suite, const struct workload *workload,
                struct rival_config config);
void rival_close(struct rival *rival);

/* How its picture differs from the expected one, leaving out the outer two pixels. */
struct difference {
    int largest;
    double percent; /* of the pixels */
};
struct difference rival_compare(struct rival *rival);

#endif
