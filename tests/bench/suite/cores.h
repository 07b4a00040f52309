/* Holding the suite, and the programs that it starts, to a few cores. */
#ifndef TESTS_BENCH_SUITE_CORES_H
#define TESTS_BENCH_SUITE_CORES_H

#include <stdbool.h>

/* Pin this thread to `count` processors, each on a core of its own where that is known. False if
 * there are fewer. Call cores_release() in either case. */
bool cores_hold(int count);
void cores_release(void);

#endif
