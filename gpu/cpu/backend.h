/* The CPU back end: each group of passes is cut into bands of rows, which a pool of threads shares.
 */
#ifndef GPU_CPU_BACKEND_H
#define GPU_CPU_BACKEND_H

#include "camsieve_private.h"
#include "plan/scratch.h"

struct cpu_backend;

/* `threads` includes the one that calls cpu_run(). */
camsieve_status cpu_create(int threads, struct cpu_backend **cpu);
void cpu_destroy(struct cpu_backend *cpu); /* accepts NULL */

camsieve_status cpu_run(struct cpu_backend *cpu, const struct plan *plan,
                        const struct bindings *bindings);

/* For memory that outlives a run. */
struct allocator *cpu_allocator(struct cpu_backend *cpu);

camsieve_status cpu_set_isa(struct cpu_backend *cpu, camsieve_isa isa);
camsieve_isa cpu_isa(const struct cpu_backend *cpu);
int cpu_threads(const struct cpu_backend *cpu);
size_t cpu_allocations(const struct cpu_backend *cpu);

#endif
