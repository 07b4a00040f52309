#include "cpu/net.h"

#include "cpu/loops.h"

struct net_run {
    const struct model *model;
    const struct image *picture;
    const struct net_loops *loops;
    const struct scratch *memory;
};

/* Each network has its row buffers, and then its maps. */
static size_t network_bytes(const struct model *model)
{
    return sizeof(struct net_rows) + (size_t)model_graph(model)->memory_floats * sizeof(float);
}

static struct net_rows *rows_of(const struct model *model, int network,
                                const struct scratch *memory)
{
    return (struct net_rows *)(memory->memory + (size_t)network * network_bytes(model));
}

static float *maps_of(const struct model *model, int network, const struct scratch *memory)
{
    return (float *)(rows_of(model, network, memory) + 1);
}

const float *cpu_net_logits(const struct model *model, int network, const struct scratch *memory)
{
    return maps_of(model, network, memory) + net_graph_logits(model_graph(model))->samples;
}

static const struct net_loops *loops_for(camsieve_isa isa)
{
    const struct net_loops *avx2 = isa == CAMSIEVE_ISA_AVX2 ? avx2_net_loops() : NULL;
    return avx2 ? avx2 : portable_net_loops();
}

static void run_network(void *user, int network, int thread)
{
    (void)thread;
    const struct net_run *run = user;
    struct net_work work = {run->picture, model_weights(run->model, network),
                            maps_of(run->model, network, run->memory),
                            rows_of(run->model, network, run->memory)};
    for (int i = 0; i < NET_LAYERS; i++)
        run->loops->run_layer(&model_graph(run->model)->layers[i], &work);
}

camsieve_status cpu_net_run(const struct model *model, const struct image *in,
                            const struct image *out, camsieve_isa isa, struct workers *workers,
                            struct scratch *memory, struct allocator *allocator)
{
    camsieve_status status = scratch_reserve(memory, allocator, NET_COUNT * network_bytes(model));
    if (status != CAMSIEVE_OK)
        return status;
    struct net_run run = {model, in, loops_for(isa), memory};
    workers_run(workers, run_network, &run, NET_COUNT);
    run.loops->write_mask(cpu_net_logits(model, 0, memory), cpu_net_logits(model, 1, memory), out);
    return CAMSIEVE_OK;
}

camsieve_status cpu_net_run_one(const struct model *model, int network, const struct image *in,
                                const struct image *out, camsieve_isa isa, struct scratch *memory,
                                struct allocator *allocator)
{
    camsieve_status status = scratch_reserve(memory, allocator, NET_COUNT * network_bytes(model));
    if (status != CAMSIEVE_OK)
        return status;
    struct net_run run = {model, in, loops_for(isa), memory};
    run_network(&run, network, 0);
    const float *logits = cpu_net_logits(model, network, memory);
    run.loops->write_mask(logits, logits, out);
    return CAMSIEVE_OK;
}
