/* time_gpu_net FOLDER: the median cost of both networks on the first GPU, with FOLDER's model. */
#include "cuda/device.h"
#include "cuda/net.h"
#include "pictures.h"
#include "stopwatch.h"

#include <stdio.h>

static void require(camsieve_status status)
{
    if (status != CAMSIEVE_OK) {
        fprintf(stderr, "time_gpu_net: %s\n", camsieve_last_error());
        exit(1);
    }
}

#define CUDA(call) require(device_check(call, #call))

static void *allocate_on_gpu(size_t bytes)
{
    void *memory;
    CUDA(cudaMalloc(&memory, bytes));
    return memory;
}

static void free_on_gpu(void *memory)
{
    CUDA(cudaFree(memory));
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: time_gpu_net FOLDER\n", stderr);
        return 2;
    }
    struct model *model;
    int multiprocessors;
    require(model_load(argv[1], &model));
    require(device_start(0, &multiprocessors));

    static struct net_picture picture;
    draw_bust(&picture);
    struct image in = net_picture_image(allocate_on_gpu(sizeof picture));
    struct image out = net_mask_image(allocate_on_gpu(sizeof(struct net_mask)));
    CUDA(cudaMemcpy(in.planes[0], &picture, sizeof picture, cudaMemcpyHostToDevice));

    cudaStream_t stream;
    cudaEvent_t start, end;
    CUDA(cudaStreamCreate(&stream));
    CUDA(cudaEventCreate(&start));
    CUDA(cudaEventCreate(&end));
    struct allocator device = {"GPU memory", allocate_on_gpu, free_on_gpu, 0};
    struct gpu_net net = {0};
    double gpu_ms[TIMED_RUNS], queueing_ms[TIMED_RUNS];
    for (int i = 0; i < TIMED_RUNS; i++) {
        CUDA(cudaEventRecord(start, stream));
        double start_ms = clock_ms(CLOCK_MONOTONIC);
        require(gpu_net_queue(&net, &device, model, &in, &out, stream));
        queueing_ms[i] = clock_ms(CLOCK_MONOTONIC) - start_ms;
        CUDA(cudaGetLastError());
        CUDA(cudaEventRecord(end, stream));
        CUDA(cudaEventSynchronize(end));
        float elapsed_ms;
        CUDA(cudaEventElapsedTime(&elapsed_ms, start, end));
        gpu_ms[i] = elapsed_ms;
    }
    printf("%.3f ms on the GPU, and %.3f ms on the CPU to queue it\n", median_time(gpu_ms),
           median_time(queueing_ms));
    gpu_net_free(&net, &device);
    model_release(model);
    return 0;
}
