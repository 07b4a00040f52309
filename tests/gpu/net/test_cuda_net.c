/* The person network on the GPU, against the naive rule. */
#include "net/cases.h"

#ifdef HAVE_CUDA

#include "cuda/net.h"

#define assert_cuda(call) assert_int_equal(call, cudaSuccess)

static void *allocate_on_gpu(size_t bytes)
{
    void *memory;
    assert_cuda(cudaMalloc(&memory, bytes));
    return memory;
}

static void free_on_gpu(void *memory)
{
    assert_cuda(cudaFree(memory));
}

struct fixture {
    camsieve_engine *engine;
    cudaStream_t stream;
    struct allocator device;
    struct gpu_net net;
};

static struct fixture start(void)
{
    struct fixture gpu = {.engine = gpu_engine(DEFAULT_OPTIONS),
                          .device = {"GPU memory", allocate_on_gpu, free_on_gpu, 0}};
    assert_cuda(cudaStreamCreate(&gpu.stream));
    return gpu;
}

static void finish(struct fixture *gpu)
{
    assert_int_equal(gpu->device.allocations, 2); /* the weights and the maps, once */
    gpu_net_free(&gpu->net, &gpu->device);
    assert_cuda(cudaStreamDestroy(gpu->stream));
    camsieve_engine_destroy(gpu->engine);
}

/* With padded, unaligned rows, in memory that ends with the last of them. */
static struct image new_image(camsieve_format format, bool is_mapped)
{
    struct image image = {.format = format, .width = NET_WIDTH, .height = NET_HEIGHT};
    size_t row_bytes = (size_t)(NET_WIDTH * image_channels(&image));
    image.strides[0] = row_bytes + 5;
    size_t bytes = (NET_HEIGHT - 1) * image.strides[0] + row_bytes;
    if (is_mapped)
        assert_cuda(cudaHostAlloc((void **)&image.planes[0], bytes, cudaHostAllocMapped));
    else
        image.planes[0] = allocate_on_gpu(bytes);
    return image;
}

/* It takes the model over, and lets go of it as early as gpu_net_queue() allows. */
static void check_case(struct fixture *gpu, struct model *model, int number, rng *random)
{
    static struct net_picture picture;
    static struct net_answer expected, actual;
    draw_case(&picture, number, random);
    rule_answer(model, &picture, &expected);
    const struct net_graph graph = *model_graph(model);

    bool is_mapped = number % 2;
    struct image in = new_image(CAMSIEVE_FORMAT_BGR, is_mapped);
    struct image out = new_image(CAMSIEVE_FORMAT_GREY, is_mapped);
    assert_cuda(cudaMemcpy2D(in.planes[0], in.strides[0], &picture, sizeof *picture.samples,
                             sizeof *picture.samples, NET_HEIGHT, cudaMemcpyDefault));
    assert_ok(gpu_net_queue(&gpu->net, &gpu->device, model, &in, &out, gpu->stream));
    model_release(model);
    assert_cuda(cudaGetLastError());
    assert_cuda(cudaStreamSynchronize(gpu->stream));

    for (int n = 0; n < NET_COUNT; n++) {
        const float *maps = (const float *)gpu->net.maps.memory + n * graph.memory_floats;
        assert_cuda(cudaMemcpy(actual.logits[n], maps + net_graph_logits(&graph)->samples,
                               sizeof actual.logits[n], cudaMemcpyDefault));
        assert_same_logits(actual.logits[n], expected.logits[n], "CUDA");
    }
    assert_cuda(cudaMemcpy2D(&actual.mask, NET_WIDTH, out.planes[0], out.strides[0], NET_WIDTH,
                             NET_HEIGHT, cudaMemcpyDefault));
    assert_memory_equal(&actual.mask, &expected.mask, sizeof actual.mask);
    assert_cuda((is_mapped ? cudaFreeHost : cudaFree)(in.planes[0]));
    assert_cuda((is_mapped ? cudaFreeHost : cudaFree)(out.planes[0]));
}

/* Each model has other weights, and most likely the address of the one before. */
static void random_weights_follow_the_rule(void **state)
{
    struct fixture gpu = start();
    rng random = rng_named("random weights");
    for (int i = 0; i < 1 + scaled(7); i++)
        check_case(&gpu, stand_in_model(&random), 3 + i, &random);
    finish(&gpu);
}

static void real_weights_follow_the_rule(void **state)
{
    real_model_folder();
    struct fixture gpu = start();
    rng random = rng_named("real weights");
    for (int i = 0; i < 3 + scaled(9); i++)
        check_case(&gpu, real_model(), i, &random);
    finish(&gpu);
}

#else

/* Without CUDA, asking for a GPU leaves the test. */
static void random_weights_follow_the_rule(void **state)
{
    gpu_engine(DEFAULT_OPTIONS);
    fail_test("an engine that was built without CUDA claims to have it");
}

#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_weights_follow_the_rule),
#ifdef HAVE_CUDA
        cmocka_unit_test(real_weights_follow_the_rule),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
