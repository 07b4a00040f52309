/* What the program holds at one moment. */
#ifndef TESTS_SOAK_USAGE_H
#define TESTS_SOAK_USAGE_H

#include <stdbool.h>
#include <sys/types.h>

enum resource {
    RESOURCE_MEMORY,
    RESOURCE_MAPPINGS,
    RESOURCE_DESCRIPTORS,
    RESOURCE_THREADS,
    RESOURCE_WINDOWS,
    RESOURCE_GPU_MEMORY,
    RESOURCE_COUNT
};

/* Memory is in KiB. 0 is not measured. */
struct usage {
    long of[RESOURCE_COUNT];
};

/* All but the windows. GPU memory is all that nvidia-smi finds in use, by any program, since in a
 * container it cannot tell whose it is. */
struct usage usage_measure(pid_t pid, bool has_cuda);

#endif
