#ifndef GPU_CUDA_LOAD_CUH
#define GPU_CUDA_LOAD_CUH

/* Asking about a kernel makes CUDA load it. Returns the first error. */
template <typename... Kernels> static cudaError_t load_kernels(Kernels... kernels)
{
    cudaFuncAttributes attributes;
    cudaError_t error = cudaSuccess;
    ((error = error ? error : cudaFuncGetAttributes(&attributes, kernels)), ...);
    return error;
}

#endif
