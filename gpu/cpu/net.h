/* The person network on the CPU. */
#ifndef GPU_CPU_NET_H
#define GPU_CPU_NET_H

#include "camsieve_private.h"
#include "cpu/workers.h"
#include "net/model.h"
#include "plan/scratch.h"

/* `in` is packed BGR and `out` grey, both NET_WIDTH by NET_HEIGHT. Each level of `out` is the
 * lesser of the two networks' answers, with 255 for a person. The networks run side by side if
 * there is a worker. `memory` grows on the first run only, and nothing in it need be kept. */
camsieve_status cpu_net_run(const struct model *model, const struct image *in,
                            const struct image *out, camsieve_isa isa, struct workers *workers,
                            struct scratch *memory, struct allocator *allocator);

/* For tests and benchmarks: one network's own answer, on the calling thread. */
camsieve_status cpu_net_run_one(const struct model *model, int network, const struct image *in,
                                const struct image *out, camsieve_isa isa, struct scratch *memory,
                                struct allocator *allocator);

/* For tests: a network's last map, after a run in `memory`. */
const float *cpu_net_logits(const struct model *model, int network, const struct scratch *memory);

#endif
