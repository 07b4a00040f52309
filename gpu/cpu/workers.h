/* A pool of threads that sleep until there are numbered pieces of work to share. */
#ifndef GPU_CPU_WORKERS_H
#define GPU_CPU_WORKERS_H

#include "camsieve.h"

struct workers;

/* `count` may be 0. */
camsieve_status workers_start(int count, struct workers **workers);
void workers_stop(struct workers *workers);

/* Call work(user, i, thread) for each i below `pieces`, and return when all are done. No two calls
 * that overlap have the same `thread`, which is below both `pieces` and the number of threads. The
 * calling thread takes pieces too, so a worker that is slow to wake delays nothing. */
void workers_run(struct workers *workers, void (*work)(void *user, int index, int thread),
                 void *user, int pieces);

#endif
