/* The work goes in rounds, about ten a second. A round takes a copy of the scene's thumbnail, and
 * makes each look's picture from it, a few in each turn of the main loop.
 */
#include "ui/preview/looks.h"

#include "base/clock.h"
#include "command/presets.h"
#include "source/file/asset.h"
#include "ui/preview/miniature.h"
#include "ui/preview/set_up.h"

#include <libavutil/common.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUND_MS = 90, /* every third frame at 30 fps */
    TURN_MS = 3,   /* no look is begun after this much of a turn */
    /* Longer than a frame lasts. So while frames flow the work falls into their turns, and the
     * window is not painted once more for it. */
    IDLE_TURN_MS = 40,
    /* A round, and one look, come again no sooner than this many times their CPU time. So all take
     * at most a twelfth of a core, and a costly look slows itself before it slows the rest. */
    ROUND_REST = 12,
    LOOK_REST = 50,
    MAX_LOADS = 4,       /* presets that are read at once, */
    SLOW_LOAD_MS = 1000, /* not counting those that have taken this long */
};

struct look {
    struct chain_load preset;
    struct miniature miniature; /* no chain until it is needed */
    bool is_after_plain;        /* it starts from the picture without a look */
    camsieve_stream *stream;
    camsieve_frame *picture;
    struct bitmap bitmap;
    char problem[256]; /* of its last run */
    bool is_current;   /* its last run was on `source` */
    int64_t due_ns;
};

struct looks {
    camsieve_engine *engine;
    struct set_up set_up;
    camsieve_frame *source; /* a copy, since the scene's frames are counted and may be pinned */
    struct size real_size;  /* of the picture that it stands for */
    int64_t round_start_ns, round_cpu_ns;
    bool is_in_round, is_behind_scene, has_new_pictures, must_paint;
    int first, end; /* the indices in view */
    int preset_count;
    struct look at[]; /* the picture without a look, and then the presets */
};

#define LOOK(looks, index) (&(looks)->at[(index) + 1])

static int64_t thread_cpu_ns(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * NS_PER_S + time.tv_nsec;
}

static struct size size_of(const camsieve_frame *frame)
{
    return (struct size){camsieve_frame_width(frame), camsieve_frame_height(frame)};
}

static bool is_same_size(struct size a, struct size b)
{
    return a.width == b.width && a.height == b.height;
}

/* The others start from the picture without a look, so that one is always needed. */
static bool is_needed(const struct looks *looks, int index)
{
    return index < 0 || (index >= looks->first && index < looks->end);
}

/* ---- One look ---- */

static void forget_stages(struct look *look)
{
    camsieve_chain_release(look->miniature.chain);
    look->miniature.chain = NULL;
    look->is_current = false;
    look->due_ns = 0;
}

/* The stream goes too: it holds earlier frames. */
static void forget_picture(struct looks *looks, struct look *look)
{
    looks->must_paint |= look->picture || *look->problem;
    forget_stages(look);
    camsieve_stream_destroy(look->stream);
    camsieve_frame_release(look->picture);
    look->stream = NULL;
    look->picture = NULL;
    *look->problem = '\0';
}

static camsieve_status make_stages(struct looks *looks, struct look *look)
{
    const struct look *plain = LOOK(looks, -1);
    camsieve_chain *stages;
    camsieve_status status =
        set_up_stages_for(&looks->set_up, look->preset.chain, &stages, &look->is_after_plain);
    if (status == CAMSIEVE_OK)
        status = miniature_make(
            stages, look->is_after_plain ? plain->miniature.real_size : looks->real_size,
            size_of(look->is_after_plain ? plain->picture : looks->source), &look->miniature);
    camsieve_chain_release(stages);
    return status;
}

static camsieve_status filter(struct looks *looks, struct look *look, camsieve_frame **picture)
{
    camsieve_status status = look->miniature.chain ? CAMSIEVE_OK : make_stages(looks, look);
    if (status == CAMSIEVE_OK && !look->stream)
        status = camsieve_stream_create(looks->engine, &look->stream);
    if (status != CAMSIEVE_OK)
        return status;
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.format = CAMSIEVE_FORMAT_BGR;
    target.width = camsieve_frame_width(looks->source);
    target.height = camsieve_frame_height(looks->source);
    target.fit = CAMSIEVE_FIT_INSIDE;
    return camsieve_stream_run(look->stream, look->miniature.chain,
                               look->is_after_plain ? LOOK(looks, -1)->picture : looks->source,
                               looks->round_start_ns, &target, 1, picture);
}

static void make_picture(struct looks *looks, int index)
{
    struct look *look = LOOK(looks, index);
    const struct look *plain = LOOK(looks, -1);
    const int64_t start_ns = thread_cpu_ns();
    camsieve_frame *picture = NULL;
    if (look != plain && !plain->picture)
        memcpy(look->problem, plain->problem, sizeof look->problem);
    else
        snprintf(look->problem, sizeof look->problem, "%s",
                 filter(looks, look, &picture) == CAMSIEVE_OK ? "" : camsieve_last_error());

    looks->must_paint |= !picture != !look->picture;
    looks->has_new_pictures = true;
    camsieve_frame_release(look->picture);
    look->picture = picture;
    if (picture)
        look->bitmap = bitmap_of(picture);
    look->is_current = true;
    const int64_t cpu_ns = thread_cpu_ns() - start_ns;
    looks->round_cpu_ns += cpu_ns;
    look->due_ns = look == plain ? 0 : looks->round_start_ns + LOOK_REST * cpu_ns;
}

/* ---- Rounds ---- */

static bool is_black(const camsieve_frame *frame)
{
    const struct bitmap bitmap = bitmap_of(frame);
    for (int y = 0; y < bitmap.height; y++) {
        const uint8_t *row = bitmap_at(&bitmap, 0, y);
        if (*row || memcmp(row, row + 1, (size_t)bitmap.width * 3 - 1) != 0)
            return false;
    }
    return true;
}

static bool has_same_pixels(const camsieve_frame *frame, const camsieve_frame *other)
{
    if (!other || !is_same_size(size_of(frame), size_of(other)))
        return false;
    const struct bitmap a = bitmap_of(frame), b = bitmap_of(other);
    for (int y = 0; y < a.height; y++)
        if (memcmp(bitmap_at(&a, 0, y), bitmap_at(&b, 0, y), (size_t)a.width * 3) != 0)
            return false;
    return true;
}

/* A paused picture costs nothing. */
static bool is_behind(const struct looks *looks, const struct scene *scene)
{
    return !has_same_pixels(scene->thumbnail, looks->source) ||
           !is_same_size(scene->thumbnail_stage_size, looks->real_size) ||
           !set_up_is_for(&looks->set_up, scene);
}

static void forget_pictures(struct looks *looks)
{
    for (int index = -1; index < looks->preset_count; index++)
        forget_picture(looks, LOOK(looks, index));
    camsieve_frame_release(looks->source);
    looks->source = NULL;
    looks->is_in_round = looks->is_behind_scene = false;
}

static void take_scene(struct looks *looks, const struct scene *scene)
{
    const struct bitmap thumbnail = bitmap_of(scene->thumbnail);
    const bool needs_new_stages =
        !set_up_is_for(&looks->set_up, scene) || !looks->source ||
        !is_same_size(size_of(scene->thumbnail), size_of(looks->source)) ||
        !is_same_size(scene->thumbnail_stage_size, looks->real_size);
    camsieve_frame *copy;
    if (!set_up_follow(&looks->set_up, scene) ||
        camsieve_frame_acquire(looks->engine, CAMSIEVE_FORMAT_BGR, thumbnail.width,
                               thumbnail.height, &copy) != CAMSIEVE_OK) {
        forget_pictures(looks);
        return;
    }
    fill_copy(fill_plane(copy, 0), thumbnail.pixels, (ptrdiff_t)thumbnail.stride);
    camsieve_frame_release(looks->source);
    looks->source = copy;
    looks->real_size = scene->thumbnail_stage_size;
    for (int index = -1; index < looks->preset_count; index++) {
        LOOK(looks, index)->is_current = false;
        if (needs_new_stages)
            forget_stages(LOOK(looks, index));
    }
}

static void start_round_if_due(struct looks *looks, const struct scene *scene)
{
    const int64_t now_ns = clock_now_ns();
    const int64_t period_ns = FFMAX(ROUND_MS * NS_PER_MS, ROUND_REST * looks->round_cpu_ns);
    if (looks->source && (looks->is_in_round || now_ns < looks->round_start_ns + period_ns))
        return;
    looks->round_start_ns = now_ns;
    looks->round_cpu_ns = 0;
    if (is_behind(looks, scene))
        take_scene(looks, scene);
}

static bool is_outdated(const struct looks *looks, int index)
{
    const struct look *look = LOOK(looks, index);
    return looks->source && is_needed(looks, index) && !look->is_current &&
           (index < 0 || look->preset.chain);
}

static void go_on_with_round(struct looks *looks)
{
    const int64_t deadline_ns = clock_now_ns() + TURN_MS * NS_PER_MS;
    looks->is_in_round = false;
    for (int index = -1, made = 0; index < looks->end; index++) {
        if (!is_outdated(looks, index) || LOOK(looks, index)->due_ns > looks->round_start_ns)
            continue;
        looks->is_in_round = made++ && clock_now_ns() > deadline_ns;
        if (looks->is_in_round)
            return;
        make_picture(looks, index);
    }
    looks->must_paint |= looks->has_new_pictures;
    looks->has_new_pictures = false;
}

/* ---- Reading the presets ---- */

static void load_presets(struct looks *looks)
{
    const int64_t slow_before_ns = clock_now_ns() - SLOW_LOAD_MS * NS_PER_MS;
    int load_count = 0;
    for (int index = 0; index < looks->preset_count; index++) {
        struct chain_load *load = &LOOK(looks, index)->preset;
        const bool was_loading = load->task;
        chain_load_update(load);
        looks->must_paint |= was_loading && *load->problem;
        load_count += load->task && load->started_ns > slow_before_ns;
    }
    for (int index = FFMAX(looks->first, 0); index < looks->end && load_count < MAX_LOADS;
         index++) {
        struct chain_load *load = &LOOK(looks, index)->preset;
        if (!load->started_ns) {
            chain_load_start(load, preset_at(index)->chain);
            looks->must_paint |= *load->problem;
            load_count++;
        }
    }
}

/* A file or the model may be there by the next time. */
static void forget_failed_loads(struct looks *looks)
{
    for (int index = 0; index < looks->preset_count; index++)
        if (*LOOK(looks, index)->preset.problem)
            chain_load_clear(&LOOK(looks, index)->preset);
}

/* ---- The interface ---- */

struct looks *looks_create(void)
{
    const int count = preset_count();
    struct looks *looks = calloc(1, sizeof *looks + (size_t)(count + 1) * sizeof *looks->at);
    struct fault fault = {.text = "out of memory"};
    if (!looks || !asset_create_engine(&looks->engine, &fault)) {
        message("cannot show the looks: %s", fault.text);
        free(looks);
        return NULL;
    }
    looks->preset_count = count;
    looks_set_in_view(looks, -1, count + 1);
    return looks;
}

void looks_free(struct looks *looks)
{
    if (!looks)
        return;
    forget_pictures(looks);
    for (int index = 0; index < looks->preset_count; index++)
        chain_load_clear(&LOOK(looks, index)->preset);
    set_up_clear(&looks->set_up);
    camsieve_engine_destroy(looks->engine);
    free(looks);
}

void looks_set_in_view(struct looks *looks, int first, int count)
{
    looks->first = av_clip(first, -1, looks->preset_count);
    looks->end = FFMIN(looks->first + av_clip(count, 0, LOOKS_MAX_IN_VIEW), looks->preset_count);
    looks->end = FFMAX(looks->end, 0);
}

bool looks_update(struct looks *looks, const struct scene *scene)
{
    if (scene && scene->chain && scene->thumbnail && !is_black(scene->thumbnail)) {
        for (int index = 0; index < looks->preset_count; index++)
            if (!is_needed(looks, index))
                forget_picture(looks, LOOK(looks, index));
        load_presets(looks);
        start_round_if_due(looks, scene);
        go_on_with_round(looks);
        looks->is_behind_scene = is_behind(looks, scene);
    } else {
        forget_pictures(looks);
        set_up_clear(&looks->set_up);
    }
    if (!scene)
        forget_failed_loads(looks);
    const bool must_paint = looks->must_paint;
    looks->must_paint = false;
    return must_paint;
}

int looks_timeout_ms(const struct looks *looks)
{
    bool has_work = looks->is_behind_scene;
    for (int index = -1; looks->source && index < looks->end; index++) {
        const struct chain_load *load = &LOOK(looks, index)->preset;
        has_work |= is_outdated(looks, index) ||
                    (index >= 0 && is_needed(looks, index) && !load->chain && !*load->problem);
    }
    return has_work ? IDLE_TURN_MS : -1;
}

const struct bitmap *looks_picture(const struct looks *looks, int index)
{
    const bool has_one = index >= -1 && index < looks->preset_count && LOOK(looks, index)->picture;
    return has_one ? &LOOK(looks, index)->bitmap : NULL;
}

const char *looks_problem(const struct looks *looks, int index)
{
    if (index < -1 || index >= looks->preset_count)
        return NULL;
    const struct look *look = LOOK(looks, index);
    const char *problem = *look->preset.problem ? look->preset.problem : look->problem;
    return *problem ? problem : NULL;
}
