/* One run of the landscape network, in camsieve and in ONNX Runtime. */
#ifndef TESTS_BENCH_SUITE_NETWORK_H
#define TESTS_BENCH_SUITE_NETWORK_H

#include "results.h"

/* Fill in the check's two times. `path` is that network's file in the model's `folder`. It is a
 * fault if their answers differ. */
void time_network(struct suite *suite, const char *folder, const char *path, struct check *check);

#endif
