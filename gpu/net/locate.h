/* Where the person model lies when the caller names no folder. */
#ifndef GPU_NET_LOCATE_H
#define GPU_NET_LOCATE_H

#include <limits.h>

#include "camsieve.h"

/* Gives the first of these folders that holds either of the model's files, so that half a copy is
 * reported by whoever loads it, and not passed over:
 *
 * 1. camsieve/models under $XDG_DATA_HOME
 * 2. share/camsieve/models with the program, as built or as installed
 * 3. the same with the shared library
 * 4. camsieve/models under each of $XDG_DATA_DIRS
 *
 * If none does, it fails with CAMSIEVE_ERROR_CHAIN and a text that says how to get the model. */
camsieve_status model_locate(char folder[PATH_MAX]);

#endif
