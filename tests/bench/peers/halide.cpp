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

const char *open_job(peer_job *job)
{
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return "this processor has no AVX2";
    int choices = job->setting;
    std::snprintf(job->description, sizeof job->description,
                  "%d lanes, %s column sums, %d-bit sliding rows, %s",
                  choices & WIDE_VECTORS ? 32 : 16, choices & STORED_COLUMNS ? "stored" : "inline",
                  choices & WIDE_ROWS ? 16 : 8, choices & PREFETCH ? "prefetch" : "no prefetch");
    char name[32];
    std::snprintf(name, sizeof name, SCHEDULE_PREFIX "%d", choices);
    job->state = dlsym(RTLD_DEFAULT, name);
    return job->state ? nullptr : dlerror();
}

struct view {
    halide_dimension_t shape[2];
    halide_buffer_t buffer = {};

    view(const peer_job *job, const uint8_t *pixels, int margin)
        : shape{{margin, job->width - 2 * margin, 1},
                {margin, job->height - 2 * margin, static_cast<int>(job->stride)}}
    {
        buffer.host = const_cast<uint8_t *>(pixels) + margin * job->stride + margin;
        buffer.type = halide_type_of<uint8_t>();
        buffer.dimensions = 2;
        buffer.dim = shape;
    }
};

const char *run(peer_job *job, const uint8_t *in, uint8_t *out)
{
    auto pipeline = reinterpret_cast<int (*)(halide_buffer_t *, halide_buffer_t *)>(job->state);
    view source(job, in, 0), result(job, out, MARGIN);
    return pipeline(&source.buffer, &result.buffer) ? "the pipeline failed" : nullptr;
}

} // namespace

const struct peer peer = {
    "Halide", "it leaves the outer two pixels unwritten", SCHEDULE_COUNT, open_job, run, nullptr};
