/* The person model's files, below the checksum: any bytes are read within bounds, and weights that
 * are accepted can be run. `person_net stand-in` in tests/net writes the seed. */
#include "fuzz.h"

#include "cpu/net.h"
#include "net/tflite.h"

#include <math.h>

/* A run takes as long as a hundred readings, and no branch in it depends on a weight. */
enum { ACCEPTED_FILES_PER_RUN = 64 };

static void *allocate_pages(size_t bytes)
{
    return aligned_alloc(4096, bytes);
}

static void run_network(const uint8_t *data, size_t size)
{
    static uint8_t pixels[NET_HEIGHT][3 * NET_WIDTH], mask[NET_HEIGHT][NET_WIDTH];
    memcpy(pixels, data, size < sizeof pixels ? size : sizeof pixels);
    struct image in = {CAMSIEVE_FORMAT_BGR, NET_WIDTH, NET_HEIGHT, {*pixels}, {sizeof *pixels}};
    struct image out = {CAMSIEVE_FORMAT_GREY, NET_WIDTH, NET_HEIGHT, {*mask}, {sizeof *mask}};

    struct model *model;
    struct scratch memory = {0};
    struct allocator allocator = {"memory", allocate_pages, free, 0};
    assert(model_from_files((struct model_file[]){{data, size}, {data, size}}, &model) ==
           CAMSIEVE_OK);
    assert(cpu_net_run_one(model, 1, &in, &out, CAMSIEVE_ISA_AVX2, &memory, &allocator) ==
           CAMSIEVE_OK);
    scratch_free(&memory, 1, &allocator);
    model_release(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct net_graph graph;
    static float *weights;
    static unsigned accepted;
    if (!weights) {
        net_graph_build(&graph);
        weights = malloc((size_t)graph.weight_floats * sizeof *weights);
        assert(weights);
    }
    if (tflite_read_weights(data, size, &graph, weights))
        return 0;
    for (int i = 0; i < graph.weight_floats; i++)
        assert(isfinite(weights[i]));
    if (accepted++ % ACCEPTED_FILES_PER_RUN == 0)
        run_network(data, size);
    return 0;
}
