#include "bench/gpus.h"

#include "base/json.h"
#include "camsieve.h"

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

json_t *gpus_json(void)
{
    json_t *gpus = json_array();
    camsieve_gpu gpu = {.size = sizeof gpu};
    for (int i = 0; camsieve_gpu_describe(i, &gpu) == CAMSIEVE_OK; i++)
        json_append(&gpus, gpu_json(i, &gpu));
    return gpus;
}
