/* One run of the program, from its options to its exit status. */
#ifndef APP_RUN_H
#define APP_RUN_H

#include "options/options.h"

/* Call it on the main thread, before any other thread exists. */
int run_camsieve(const struct options *options);

#endif
