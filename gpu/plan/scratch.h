/* Working memory that a back end keeps between runs. It grows when a job needs more. */
#ifndef GPU_PLAN_SCRATCH_H
#define GPU_PLAN_SCRATCH_H

#include "plan/plan.h"

struct scratch {
    uint8_t *memory;
    size_t bytes;
};

/* One kind of memory: the CPU's, the GPU's, or mapped. */
struct allocator {
    const char *name;
    void *(*allocate)(size_t bytes); /* NULL on failure */
    void (*release)(void *memory);
    size_t allocations;
};

/* Grow the scratch to at least `bytes`. Its contents are lost if it grows. */
camsieve_status scratch_reserve(struct scratch *scratch, struct allocator *allocator, size_t bytes);
/* The same, with room to grow: a stream's JPEGs vary in size, and allocating stalls the GPU. */
camsieve_status scratch_reserve_ample(struct scratch *scratch, struct allocator *allocator,
                                      size_t bytes);
void scratch_free(struct scratch *scratch, int count, const struct allocator *allocator);

/* Lay out, in `scratch`, each picture that the plan uses and that has no memory in `images` yet. */
camsieve_status scratch_place(struct scratch scratch[MAX_PICTURES], struct allocator *allocator,
                              const struct plan *plan, struct image images[]);

#endif
