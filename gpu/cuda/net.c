#include "cuda/net.h"

#include "cuda/device.h"
#include "cuda/net_kernels.h"

static size_t bytes_for_both(int floats)
{
    return NET_COUNT * (size_t)floats * sizeof(float);
}

/* Each chain loads a model of its own, so the copy is known by its checksum, not by an address. */
static camsieve_status upload_weights(struct gpu_net *net, struct allocator *device,
                                      const struct model *model, cudaStream_t stream)
{
    if (net->has_weights && net->checksum == model_checksum(model))
        return CAMSIEVE_OK;
    size_t bytes = bytes_for_both(model_graph(model)->weight_floats);
    camsieve_status status = scratch_reserve(&net->weights, device, bytes);
    /* A copy from pageable memory has read its source by the time that it returns. */
    if (status == CAMSIEVE_OK)
        status = device_check(cudaMemcpyAsync(net->weights.memory, model_weights(model, 0), bytes,
                                              cudaMemcpyHostToDevice, stream),
                              "copying the person model to the GPU");
    net->has_weights = status == CAMSIEVE_OK;
    net->checksum = model_checksum(model);
    return status;
}

camsieve_status gpu_net_queue(struct gpu_net *net, struct allocator *device,
                              const struct model *model, const struct image *in,
                              const struct image *out, cudaStream_t stream)
{
    const struct net_graph *graph = model_graph(model);
    camsieve_status status =
        scratch_reserve(&net->maps, device, bytes_for_both(graph->memory_floats));
    if (status == CAMSIEVE_OK)
        status = upload_weights(net, device, model, stream);
    if (status != CAMSIEVE_OK)
        return status;

    struct net_buffers buffers = {(const float *)net->weights.memory, (float *)net->maps.memory,
                                  graph->weight_floats, graph->memory_floats};
    for (int i = 0; i < NET_LAYERS; i++)
        launch_net_layer(&graph->layers[i], &buffers, in, stream);
    launch_net_mask(net_graph_logits(graph), &buffers, out, stream);
    return CAMSIEVE_OK;
}

void gpu_net_free(struct gpu_net *net, const struct allocator *device)
{
    scratch_free(&net->weights, 1, device);
    scratch_free(&net->maps, 1, device);
    *net = (struct gpu_net){0};
}
