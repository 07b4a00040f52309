/* One run of the program, from its options to its exit status. */
#ifndef APP_RUN_H
#define APP_RUN_H

#include "options/options.h"
#include "resume/resume.h"

/* Call it on the main thread, before any other thread exists. `resume` may be NULL. */
int run_camsieve(const struct options *options, struct resume *resume);

#endif
