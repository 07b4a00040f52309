#ifndef GPU_CUDA_BUS_LOAD_H
#define GPU_CUDA_BUS_LOAD_H

#include "cuda/kernels.h"

/* For the bus-limit kernel: as many bytes as the plan reads and writes, without rows or padding.
 * The frames are as for cuda_run(), and must be pinned ones from the pool. */
camsieve_status bus_load_describe(const struct plan *plan, camsieve_frame *const frames[],
                                  struct bus_load *load);

#endif
