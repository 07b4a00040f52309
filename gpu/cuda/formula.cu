/* PASS_FORMULA and PASS_FIELD_BLUR, with a thread for each element. Their pictures are small or
 * stay in the GPU's own memory, so these kernels take little longer than their launches.
 */
#include "cuda/kernels.h"
#include "cuda/load.cuh"
#include "ops/formulas.h"

constexpr int THREADS = 128;

template <void (*FORMULA)(const task *, int, int)> static __global__ void formula_kernel(task work)
{
    const int x = blockIdx.x * THREADS + threadIdx.x;
    if (x < work.with.formula.across)
        FORMULA(&work, x, blockIdx.y);
}

void launch_formula(const task *work, cudaStream_t stream)
{
    const dim3 grid(divide_up(work->with.formula.across, THREADS), work->out[0].height);
    switch (work->with.formula.kind) {
#define LAUNCH(kind, formula)                                                                      \
    case kind:                                                                                     \
        formula_kernel<formula><<<grid, THREADS, 0, stream>>>(*work);                              \
        break;
        FOR_EACH_FORMULA(LAUNCH)
    }
}

static __global__ void field_blur_kernel(task work)
{
    const field_blur &blur = work.with.field_blur;
    const int x = blockIdx.x * THREADS + threadIdx.x, y = blockIdx.y;
    const int start = blockIdx.z * blur.width;
    if (x >= blur.width)
        return;
    auto sample = [&](int distance) {
        const int row = blur.vertical ? clamp_int(y + distance, 0, work.in.height - 1) : y;
        const int column = blur.vertical ? x : clamp_int(x + distance, 0, blur.width - 1);
        return field_row(&work.in, row)[start + column];
    };
    float sum = sample(0) * blur.weights[0];
    // Unrolled, the weights are read in place among the kernel's parameters.
#pragma unroll
    for (int distance = 1; distance <= MAX_FIELD_REACH; distance++)
        if (distance <= blur.reach)
            sum = FIELD_BLUR_ADD(sum, sample(-distance), sample(distance), blur.weights[distance]);
    field_row(&work.out[0], y)[start + x] = sum;
}

void launch_field_blur(const task *work, cudaStream_t stream)
{
    const field_blur &blur = work->with.field_blur;
    const dim3 grid(divide_up(blur.width, THREADS), work->in.height, blur.planes);
    field_blur_kernel<<<grid, THREADS, 0, stream>>>(*work);
}

cudaError_t load_formula_kernels(void)
{
#define KERNEL(kind, formula) formula_kernel<formula>,
    return load_kernels(FOR_EACH_FORMULA(KERNEL) field_blur_kernel);
}
