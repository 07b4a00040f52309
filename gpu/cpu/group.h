/* A group is a sequence of passes, each of which reads the picture of the one before. They take
 * turns on a strip of a few rows, so the pictures between them never exist whole: a thread keeps
 * only their latest rows, in buffers that stay in its cache.
 */
#ifndef GPU_CPU_GROUP_H
#define GPU_CPU_GROUP_H

#include "cpu/loops/band.h"
#include "plan/plan.h"

enum { MAX_GROUP_PASSES = 8 };

struct group {
    const struct plan *plan;
    const struct pass *passes; /* in the plan */
    int count;
};

/* The longest group that starts with pass `first` and is worth making in up to `bands` bands. It
 * may be that pass alone. */
struct group group_from(const struct plan *plan, int first, int bands);

/* The memory that each thread needs for the group's strips. */
size_t group_strip_bytes(const struct group *group);

/* Make a band of the last pass's result. `images` holds every picture that the group reads or
 * writes, but for those between its passes; `loops` is by enum pass_kind. */
void group_run(const struct group *group, const struct image images[],
               const struct bindings *bindings, const band_loop loops[], struct band band,
               uint8_t *strips);

#endif
