/* The pictures that the suite's chains name, which are drawn and never read from a file. */
#ifndef TESTS_BENCH_SUITE_PICTURES_H
#define TESTS_BENCH_SUITE_PICTURES_H

#include "suite.h"

/* Under any name, a backdrop is the drawn room at 1080p, and an overlay is the drawn person, cut
 * out, at 480x270. */
camsieve_chain_options pictures_chain_options(const struct suite *suite);

#endif
