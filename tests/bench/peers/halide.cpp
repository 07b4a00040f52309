/* Calls the pipelines that halide_generate.cpp has compiled. */
#include "halide_schedule.h"
#include "peer.h"

#include <HalideRuntime.h>

#include <cstdio>
#include <dlfcn.h>

namespace
{

/* Border conditions would cost Halide time, so it is spared the pixels that need them. */
constexpr int MARGIN = 2;

const char *open_peer(peer_instance *instance)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return "this processor has no AVX2";
    int choices = instance->setting;
    std::snprintf(instance->description, sizeof instance->description,
                  "%d lanes, %s column sums, %d-bit sliding rows, %s",
                  choices & WIDE_VECTORS ? 32 : 16, choices & STORED_COLUMNS ? "stored" : "inline",
                  choices & WIDE_ROWS ? 16 : 8, choices & PREFETCH ? "prefetch" : "no prefetch");
    char name[32];
    std::snprintf(name, sizeof name, SCHEDULE_PREFIX "%d", choices);
    instance->state = dlsym(RTLD_DEFAULT, name);
    return instance->state ? nullptr : dlerror();
}

struct view {
    halide_dimension_t shape[2];
    halide_buffer_t buffer = {};

    view(const peer_instance *instance, const uint8_t *pixels, int margin)
        : shape{{margin, instance->width - 2 * margin, 1},
                {margin, instance->height - 2 * margin, static_cast<int>(instance->stride)}}
    {
        buffer.host = const_cast<uint8_t *>(pixels) + margin * instance->stride + margin;
        buffer.type = halide_type_of<uint8_t>();
        buffer.dimensions = 2;
        buffer.dim = shape;
    }
};

const char *run(peer_instance *instance, const uint8_t *in, uint8_t *out)
{
    auto pipeline =
        reinterpret_cast<int (*)(halide_buffer_t *, halide_buffer_t *)>(instance->state);
    view source(instance, in, 0), result(instance, out, MARGIN);
    return pipeline(&source.buffer, &result.buffer) ? "the pipeline failed" : nullptr;
}

} // namespace

const struct peer peer = {
    "Halide", "it leaves the outer two pixels unwritten", SCHEDULE_COUNT, open_peer, run, nullptr};
