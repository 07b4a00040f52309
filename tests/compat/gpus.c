/* Prints the JSON that describes a GPU, with a stand-in for the engine, so that no GPU is needed.
 */
#include "bench/gpus.h"

#include "base/json.h"
#include "camsieve.h"

camsieve_status camsieve_gpu_describe(int index, camsieve_gpu *gpu)
{
    *gpu = (camsieve_gpu){.size = sizeof *gpu, .name = "stand-in"};
    return index == 0 ? CAMSIEVE_OK : CAMSIEVE_ERROR_NO_CUDA;
}

int main(void)
{
    return !json_print(gpus_json());
}
