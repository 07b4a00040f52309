#include "peer_case.h"

#include "base/clock.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define SETTING_NS (60 * NS_PER_MS)

enum { MAX_SETTINGS = 16, BORDER = 2 };

static bool run_frame(struct bench_case *bench_case)
{
    struct peer_case *peer_case = (struct peer_case *)bench_case;
    unsigned index = peer_case->frames_run++ % peer_case->workload->rotation;
    const char *problem = peer_case->peer->run(&peer_case->instance,
                                               camsieve_frame_plane(peer_case->inputs[index], 0),
                                               camsieve_frame_plane(peer_case->outputs[index], 0));
    return !problem || bench_case_fail(bench_case, "%s", problem);
}

static void open_setting(struct peer_case *peer_case, int setting)
{
    peer_case->instance.setting = setting;
    peer_case->is_open = true;
    const char *problem = peer_case->peer->open(&peer_case->instance);
    if (problem)
        bench_case_fail(&peer_case->base, "%s", problem);
}

static void close_setting(struct peer_case *peer_case)
{
    if (peer_case->is_open && peer_case->peer->close)
        peer_case->peer->close(&peer_case->instance);
}

/* These times only choose a setting. They are not reported, since the best of many is partly luck.
 */
static int fastest_setting(const struct peer_case *peer_case, int64_t setting_ns)
{
    int count = MIN(peer_case->peer->setting_count, MAX_SETTINGS), best = 0;
    if (count == 1)
        return 0;
    struct peer_case tried[MAX_SETTINGS];
    struct bench_case *cases[MAX_SETTINGS];
    for (int i = 0; i < count; i++) {
        tried[i] = *peer_case;
        open_setting(&tried[i], i);
        cases[i] = &tried[i].base;
    }
    time_interleaved(cases, count, setting_ns, clock_now_ns() + 2 * count * setting_ns);
    for (int i = 0; i < count; i++) {
        const struct timing *timing = &cases[i]->timing, *fastest = &cases[best]->timing;
        if (timing->frames && (!fastest->frames || timing->p50_ms < fastest->p50_ms))
            best = i;
        close_setting(&tried[i]);
    }
    return best;
}

/* It stays loaded: neither CUDA nor OpenCV likes to be unloaded. */
const void *peer_load(struct bench_case *bench_case, const struct suite *suite, const char *file,
                      const char *symbol)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.so", suite->kit, file);
    void *library = dlopen(path, RTLD_NOW);
    const void *found = library ? dlsym(library, symbol) : NULL;
    if (!found)
        bench_case_fail(bench_case, "the peer was not built, or lacks a library: %s", dlerror());
    return found;
}

void peer_case_open(struct peer_case *peer_case, const struct suite *suite,
                    const struct workload *workload, struct peer_case_config config)
{
    const struct workload_spec *spec = &workload->spec;
    camsieve_engine *engine =
        config.is_cuda ? suite->engines.pinned.engine : suite->engines.one_core.engine;
    *peer_case = (struct peer_case){
        .base.run_frame = run_frame,
        .instance = {spec->width, spec->height, camsieve_frame_stride(workload->pageable[0], 0),
                     .graph = config.graph},
        .workload = workload,
        .inputs = config.is_cuda ? workload->pinned : workload->pageable,
    };
    if (engine)
        peer_case->peer = peer_load(&peer_case->base, suite, config.file, "peer");
    else
        bench_case_fail(&peer_case->base, "%s", suite->engines.cuda_problem);
    if (!peer_case->peer)
        return;
    for (int i = 0; i < workload->rotation; i++)
        if (camsieve_frame_acquire(engine, spec->format, spec->width, spec->height,
                                   &peer_case->outputs[i]) != CAMSIEVE_OK)
            die("%s", camsieve_last_error());
    open_setting(peer_case, fastest_setting(peer_case, SETTING_NS / suite->shrink));
}

void peer_case_close(struct peer_case *peer_case)
{
    close_setting(peer_case);
    frames_release(peer_case->outputs, MAX_ROTATION);
}

struct difference peer_case_compare(struct peer_case *peer_case)
{
    const struct peer_instance *instance = &peer_case->instance;
    const uint8_t *expected = camsieve_frame_plane(peer_case->workload->expected[0], 0);
    uint8_t *actual = camsieve_frame_plane(peer_case->outputs[0], 0);
    memset(actual, 0, instance->stride * (size_t)instance->height);
    peer_case->frames_run = 0;
    run_frame(&peer_case->base);

    int largest = 0, different = 0;
    for (int y = BORDER; y < instance->height - BORDER; y++) {
        for (int x = BORDER; x < instance->width - BORDER; x++) {
            int gap = abs(actual[y * instance->stride + x] - expected[y * instance->stride + x]);
            largest = MAX(largest, gap);
            different += gap != 0;
        }
    }
    int compared = (instance->width - 2 * BORDER) * (instance->height - 2 * BORDER);
    return (struct difference){largest, 100.0 * different / compared};
}
