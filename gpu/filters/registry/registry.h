/* The table of all filters. Parsing, planning, help and the Up and Down keys all work from it. */
#ifndef GPU_FILTERS_REGISTRY_REGISTRY_H
#define GPU_FILTERS_REGISTRY_REGISTRY_H

#include "filters/filter.h"

int filter_argument_count(const struct filter *filter);

/* Both ignore letter case. The first gives NULL for an unknown name. */
const struct filter *filter_find(const char *name);

#endif
