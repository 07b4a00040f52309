#include "peer_case.h"

#include "base/clock.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define TRYOUT_NS (60 * NS_PER_MS)

enum { MAX_SETTINGS = 16, BORDER = 2 };

static bool step(struct lane *lane)
{
    struct rival *rival = (struct rival *)lane;
    unsigned index = rival->steps++ % rival->workload->rotation;
    const char *problem =
        rival->peer->run(&rival->job, camsieve_frame_plane(rival->inputs[index], 0),
                         camsieve_frame_plane(rival->outputs[index], 0));
    return !problem || lane_fail(lane, "%s", problem);
}

static void open_setting(struct rival *rival, int setting)
{
    rival->job.setting = setting;
    rival->is_open = true;
    const char *problem = rival->peer->open(&rival->job);
    if (problem)
        lane_fail(&rival->lane, "%s", problem);
}

static void close_setting(struct rival *rival)
{
    if (rival->is_open && rival->peer->close)
        rival->peer->close(&rival->job);
}

/* The tryout's own times are not used: the best of many would flatter the peer by luck. */
static int fastest_setting(const struct rival *rival, int64_t tryout_ns)
{
    int count = MIN(rival->peer->setting_count, MAX_SETTINGS), best = 0;
    if (count == 1)
        return 0;
    struct rival tried[MAX_SETTINGS];
    struct lane *lanes[MAX_SETTINGS];
    for (int i = 0; i < count; i++) {
        tried[i] = *rival;
        open_setting(&tried[i], i);
        lanes[i] = &tried[i].lane;
    }
    race(lanes, count, tryout_ns, clock_now_ns() + 2 * count * tryout_ns);
    for (int i = 0; i < count; i++) {
        const struct timing *timing = &lanes[i]->timing, *fastest = &lanes[best]->timing;
        if (timing->frames && (!fastest->frames || timing->p50_ms < fastest->p50_ms))
            best = i;
        close_setting(&tried[i]);
    }
    return best;
}

/* It stays loaded: neither CUDA nor OpenCV likes to be unloaded. */
static const struct peer *load(struct lane *lane, const char *kit, const char *file)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.so", kit, file);
    void *library = dlopen(path, RTLD_NOW);
    const struct peer *found = library ? dlsym(library, "peer") : NULL;
    if (!found)
        lane_fail(lane, "the peer was not built, or lacks a library: %s", dlerror());
    return found;
}

void rival_open(struct rival *rival, const struct suite *suite, const struct workload *workload,
                struct rival_config config)
{
    const struct job *job = &workload->job;
    camsieve_engine *engine = config.is_cuda ? suite->rig.pinned : suite->rig.one_core;
    *rival = (struct rival){
        .lane.step = step,
        .job = {job->width, job->height, camsieve_frame_stride(workload->pageable[0], 0),
                .graph = config.graph},
        .workload = workload,
        .inputs = config.is_cuda ? workload->pinned : workload->pageable,
    };
    if (engine)
        rival->peer = load(&rival->lane, suite->kit, config.file);
    else
        lane_fail(&rival->lane, "%s", suite->rig.cuda_problem);
    if (!rival->peer)
        return;
    for (int i = 0; i < workload->rotation; i++)
        if (camsieve_frame_acquire(engine, job->format, job->width, job->height,
                                   &rival->outputs[i]) != CAMSIEVE_OK)
            die("%s", camsieve_last_error());
    open_setting(rival, fastest_setting(rival, TRYOUT_NS / suite->shrink));
}

void rival_close(struct rival *rival)
{
    close_setting(rival);
    frames_release(rival->outputs, MAX_ROTATION);
}

struct difference rival_compare(struct rival *rival)
{
    const struct peer_job *job = &rival->job;
    const uint8_t *expected = camsieve_frame_plane(rival->workload->expected[0], 0);
    uint8_t *actual = camsieve_frame_plane(rival->outputs[0], 0);
    memset(actual, 0, job->stride * (size_t)job->height);
    rival->steps = 0;
    step(&rival->lane);

    int largest = 0, different = 0;
    for (int y = BORDER; y < job->height - BORDER; y++) {
        for (int x = BORDER; x < job->width - BORDER; x++) {
            int gap = abs(actual[y * job->stride + x] - expected[y * job->stride + x]);
            largest = MAX(largest, gap);
            different += gap != 0;
        }
    }
    int compared = (job->width - 2 * BORDER) * (job->height - 2 * BORDER);
    return (struct difference){largest, 100.0 * different / compared};
}
