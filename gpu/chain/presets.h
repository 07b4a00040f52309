/* The built-in presets: named chains, which may stand where a filter does. */
#ifndef GPU_CHAIN_PRESETS_H
#define GPU_CHAIN_PRESETS_H

#include "camsieve.h"

/* Ignores letter case. NULL if there is none of that name. */
const camsieve_preset *preset_named(const char *name);

#endif
