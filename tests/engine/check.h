/* Holding the engine's results against the reference. */
#ifndef CHECK_H
#define CHECK_H

#include "job.h"
#include "variants.h"

/* Fails the test unless every variant of the suite gives the reference's bytes.
 *
 * YUV becomes colour within 1 of the exact formula, and by the same bytes everywhere. So that one
 * step is taken from the plainest engine and checked within 1; all that follows must be exact.
 *
 * The job runs on its own picture and then on noise, and each result is overwritten with the
 * opposite of the right answer before it returns to the pool. A pixel that the engine does not
 * write, in a result or in its scratch memory, is then wrong.
 */
void check_job(const test_suite *suite, const test_job *job);

#endif
