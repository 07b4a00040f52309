#include "lists.h"

#include "camsieve.h"
#include "json.h"

#include <stdio.h>

enum { KIB = 1024, MIB = 1024 * 1024 };

static json_t *gpu_json(int index, const camsieve_gpu *gpu)
{
    /* clang-format off */
    return json_pack("{s:i, s:o, s:o, s:i, s:i, s:i, s:I, s:I, s:I, s:b, s:b}",
        "index", index,
        "name", json_from_text(gpu->name),
        "compute_capability", json_sprintf("%d.%d", gpu->compute_major, gpu->compute_minor),
        "clock_mhz", gpu->clock_khz / 1000,
        "multiprocessors", gpu->multiprocessors,
        "max_threads_per_block", gpu->max_threads_per_block,
        "global_memory_bytes", (json_int_t)gpu->global_bytes,
        "shared_memory_bytes_per_block", (json_int_t)gpu->shared_bytes_per_block,
        "constant_memory_bytes", (json_int_t)gpu->constant_bytes,
        "integrated", gpu->integrated,
        "can_map_host_memory", gpu->can_map_host_memory);
    /* clang-format on */
}

static void print_gpu(int index, const camsieve_gpu *gpu)
{
    printf("  %d: %s\n", index, gpu->name);
    printf("     compute capability   %d.%d\n", gpu->compute_major, gpu->compute_minor);
    printf("     clock                %d MHz\n", gpu->clock_khz / 1000);
    printf("     multiprocessors      %d\n", gpu->multiprocessors);
    printf("     threads per block    %d\n", gpu->max_threads_per_block);
    printf("     global memory        %zu MiB\n", gpu->global_bytes / MIB);
    printf("     shared memory        %zu KiB per block\n", gpu->shared_bytes_per_block / KIB);
    printf("     constant memory      %zu KiB\n", gpu->constant_bytes / KIB);
    printf("     integrated           %s\n", gpu->integrated ? "yes" : "no");
    printf("     can map host memory  %s\n", gpu->can_map_host_memory ? "yes" : "no");
}

static json_t *gpus_json(void)
{
    json_t *gpus = json_array();
    camsieve_gpu gpu = {.size = sizeof gpu};
    for (int i = 0; camsieve_gpu_describe(i, &gpu) == CAMSIEVE_OK; i++)
        json_append(&gpus, gpu_json(i, &gpu));
    return gpus;
}

static void print_gpus(void)
{
    printf("GPUs:\n");
    camsieve_gpu gpu = {.size = sizeof gpu};
    int count = 0;
    while (camsieve_gpu_describe(count, &gpu) == CAMSIEVE_OK)
        print_gpu(count++, &gpu);
    if (count == 0)
        printf("  none: %s\n", camsieve_last_error());
}

bool list_devices(bool as_json)
{
    if (as_json)
        return json_print(json_pack("{s:o}", "gpus", gpus_json()));
    print_gpus();
    return true;
}
