#ifndef TESTS_BENCH_SUITE_DELAY_H
#define TESTS_BENCH_SUITE_DELAY_H

#include "suite.h"

/* For several kinds of command, check the longest time from sending one to the last byte of the
 * first changed frame in a Y4M pipe. `skipped` is a note's number, or 0. */
void check_command_delays(struct suite *suite, int skipped);

#endif
