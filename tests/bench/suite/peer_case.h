/* A peer running a workload, as a case to be timed. */
#ifndef TESTS_BENCH_SUITE_PEER_CASE_H
#define TESTS_BENCH_SUITE_PEER_CASE_H

#include "bench/peers/peer.h"
#include "suite.h"

struct peer_case_config {
    const char *file; /* of its shared object, without ".so" */
    bool is_cuda;     /* it gets pinned frames */
    const char *graph;
};

struct peer_case {
    struct bench_case base;
    const struct peer *peer; /* NULL if it cannot run here; the case's problem says why */
    struct peer_instance instance;
    bool is_open;
    const struct workload *workload;
    camsieve_frame *const *inputs;
    camsieve_frame *outputs[MAX_ROTATION];
    unsigned frames_run;
};

/* What the kit's FILE.so exports under this name. If that is NULL, the case has a problem. */
const void *peer_load(struct bench_case *bench_case, const struct suite *suite, const char *file,
                      const char *symbol);

/* Load the peer, time each of its settings briefly, and open the fastest. */
void peer_case_open(struct peer_case *peer_case, const struct suite *suite,
                    const struct workload *workload, struct peer_case_config config);
void peer_case_close(struct peer_case *peer_case);

/* How its result differs from the expected one, leaving out the outer two pixels. */
struct difference {
    int largest;
    double percent; /* of the pixels */
};
struct difference peer_case_compare(struct peer_case *peer_case);

#endif
