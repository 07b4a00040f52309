#include "network.h"

#include "base/clock.h"
#include "cpu/net.h"
#include "person.h"
#include "python_case.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum { LANDSCAPE = 0, PIXELS = NET_WIDTH * NET_HEIGHT, CACHE_LINE = 64, CASE_MS = 2000 };

/* Our answer is rounded to a level, and theirs is not. */
#define MAX_DIFFERENCE_LEVELS 1.0

struct network_case {
    struct bench_case base;
    struct model *model;
    camsieve_isa isa;
    struct scratch memory;
    struct allocator allocator;
    uint8_t bgr[3 * PIXELS], mask[PIXELS];
};

static void *allocate(size_t bytes)
{
    return aligned_alloc(CACHE_LINE, roundup(bytes, CACHE_LINE));
}

static bool run_frame(struct bench_case *bench_case)
{
    struct network_case *ours = (struct network_case *)bench_case;
    struct image in = {CAMSIEVE_FORMAT_BGR, NET_WIDTH, NET_HEIGHT, {ours->bgr}, {3 * NET_WIDTH}};
    struct image out = {CAMSIEVE_FORMAT_GREY, NET_WIDTH, NET_HEIGHT, {ours->mask}, {NET_WIDTH}};
    if (cpu_net_run_one(ours->model, LANDSCAPE, &in, &out, ours->isa, &ours->memory,
                        &ours->allocator) != CAMSIEVE_OK)
        die("%s", camsieve_last_error());
    return true;
}

/* It returns a fault's number, or 0. */
static int compare_answers(struct suite *suite, const char *peer, const uint8_t ours[PIXELS],
                           const float theirs[PIXELS])
{
    double largest = 0;
    for (int i = 0; i < PIXELS; i++)
        largest = fmax(largest, isnan(theirs[i]) ? 255 : fabs(ours[i] - 255.0 * theirs[i]));
    if (largest > MAX_DIFFERENCE_LEVELS)
        return results_fault(suite, "FAILED: %s: the masks differ by %.1f levels", peer, largest);
    results_note(suite, "%s: its mask is within %.2f of 255 levels of camsieve's", peer, largest);
    return 0;
}

void time_network(struct suite *suite, const char *folder, const char *path, struct check *check)
{
    static struct network_case ours;
    static uint8_t rgb[3 * PIXELS];
    static float answer[PIXELS];
    ours = (struct network_case){{.run_frame = run_frame},
                                 .isa = camsieve_engine_isa(suite->engines.one_core.engine),
                                 .allocator = {"memory", allocate, .release = free}};
    if (model_load(folder, &ours.model) != CAMSIEVE_OK)
        die("%s", camsieve_last_error());
    person_draw(0, 1, (struct bitmap){ours.bgr, 3 * NET_WIDTH, NET_WIDTH, NET_HEIGHT, 3}, NULL);
    for (int i = 0; i < 3 * PIXELS; i++)
        rgb[i] = ours.bgr[i + 2 - 2 * (i % 3)];

    struct python_case peer;
    python_case_open(&peer, suite,
                     (struct python_job){
                         "python/onnx_network.py", {path}, rgb, sizeof rgb, answer, sizeof answer});
    int64_t case_ns = CASE_MS * NS_PER_MS / suite->shrink / suite->shrink;
    time_interleaved((struct bench_case *[]){&ours.base, &peer.base}, 2, case_ns, INT64_MAX);
    check->ours = (struct figure){.value = ours.base.timing.p50_ms};
    if (ours.base.problem[0])
        check->ours.skipped = results_fault(suite, "FAILED: the network: %s", ours.base.problem);
    check->theirs = python_case_close(&peer);
    if (!check->theirs.skipped)
        check->theirs.skipped = compare_answers(suite, peer.description, ours.mask, answer);
    scratch_free(&ours.memory, 1, &ours.allocator);
    model_release(ours.model);
}
