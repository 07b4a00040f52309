/* Finding a GPU that works, or the reason why there is none. */
#ifndef GPU_CUDA_DEVICE_H
#define GPU_CUDA_DEVICE_H

#include "camsieve.h"

#include <cuda_runtime_api.h>

/* Make `gpu` the calling thread's device, load every kernel and run one.
 * CAMSIEVE_ERROR_NO_CUDA, with the cause and the cure, if any of it fails. */
camsieve_status device_start(int gpu, int *multiprocessors);

/* Make `gpu` the calling thread's device, with no error pending. */
cudaError_t device_select(int gpu);

/* CAMSIEVE_OK for cudaSuccess; otherwise CAMSIEVE_ERROR_CUDA, with the error text
 * "CUDA failed while <doing>: <cause>". */
camsieve_status device_check(cudaError_t error, const char *doing);

#endif
