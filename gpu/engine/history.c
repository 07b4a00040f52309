#include "engine/history.h"

#include "engine/engine.h"
#include "frame/format.h"

#include <stdlib.h>
#include <string.h>

enum { PAST, PRESENT, SPARE, ROLES };

/* A history whose stage has left the chain is kept for this long, as for one that is switched off
 * and on again. A stream keeps only so many of those, for its time may stand still. */
static const uint64_t IDLE_NS = 2000000000;
enum { MAX_IDLE = 6 };

struct history {
    struct history *next;
    const camsieve_stream *stream;
    uint64_t key;
    struct image shape;
    struct scratch memory; /* for all three pictures */
    bool is_on_gpu;
    bool is_bound; /* to the run in progress */
    struct slot {
        size_t offset;
        bool is_filled;
        int64_t time_ns;
    } slots[ROLES];
};

static struct allocator *allocator_of(camsieve_engine *engine, bool is_on_gpu)
{
    return is_on_gpu ? cuda_allocator(engine->cuda) : cpu_allocator(engine->cpu);
}

/* *link then points to the next one. */
static void drop(camsieve_engine *engine, struct history **link)
{
    struct history *history = *link;
    *link = history->next;
    if (history->memory.memory)
        scratch_free(&history->memory, 1, allocator_of(engine, history->is_on_gpu));
    free(history);
}

static bool is_for(const struct history *history, const camsieve_stream *stream,
                   const struct picture *picture)
{
    const struct image *shape = &picture->shape;
    return history->stream == stream && history->key == picture->history &&
           history->shape.format == shape->format && history->shape.width == shape->width &&
           history->shape.height == shape->height;
}

/* The picture's history, or a new one without memory. It goes to the front of the list, which is
 * thus in the order of last use. NULL if out of memory. */
static struct history *find(const camsieve_stream *stream, const struct picture *picture)
{
    struct history **first = &stream->engine->histories;
    struct history **link = first;
    while (*link && !is_for(*link, stream, picture))
        link = &(*link)->next;
    struct history *history = *link;
    if (history) {
        *link = history->next;
    } else {
        history = malloc(sizeof *history);
        if (!history)
            return NULL;
        *history =
            (struct history){.stream = stream, .key = picture->history, .shape = picture->shape};
        for (size_t i = 0; i < ROLES; i++)
            history->slots[i].offset = i * image_bytes(&picture->shape);
    }
    history->next = *first;
    return *first = history;
}

/* Give it memory on the back end in use, and bring along what it holds. */
static camsieve_status move_to_backend(camsieve_engine *engine, struct history *history)
{
    bool to_gpu = engine->backend == CAMSIEVE_BACKEND_CUDA;
    if (history->memory.memory && history->is_on_gpu == to_gpu)
        return CAMSIEVE_OK;
    struct scratch moved = {0};
    size_t bytes = ROLES * image_bytes(&history->shape);
    camsieve_status status = scratch_reserve(&moved, allocator_of(engine, to_gpu), bytes);
    if (status != CAMSIEVE_OK)
        return status;
    if (!to_gpu)
        memset(moved.memory, 0, bytes); /* a first frame reads a past, to no effect */
    if (history->memory.memory) {
        /* If the GPU has failed, the CPU goes on without a past. */
        if (cuda_copy(engine->cuda, moved.memory, history->memory.memory, bytes) != CAMSIEVE_OK)
            history->slots[PAST].is_filled = history->slots[PRESENT].is_filled = false;
        scratch_free(&history->memory, 1, allocator_of(engine, history->is_on_gpu));
    }
    history->memory = moved;
    history->is_on_gpu = to_gpu;
    return CAMSIEVE_OK;
}

static bool is_later(const struct history *history, int64_t time_ns)
{
    return !history->slots[PRESENT].is_filled || time_ns > history->slots[PRESENT].time_ns;
}

/* Times may lie further apart than a signed number can say. */
static uint64_t age_ns(const struct slot *slot, int64_t time_ns)
{
    return (uint64_t)time_ns - (uint64_t)slot->time_ns;
}

camsieve_status histories_bind(camsieve_stream *stream, int64_t time_ns, struct bindings *bindings)
{
    camsieve_engine *engine = stream->engine;
    for (struct history *history = engine->histories; history; history = history->next)
        history->is_bound = false;
    for (int i = 0; i < stream->plan->picture_count; i++) {
        const struct picture *picture = &stream->plan->pictures[i];
        if (!picture->history || !picture_is_used(picture))
            continue;
        struct history *history = find(stream, picture);
        camsieve_status status = history ? move_to_backend(engine, history) : FAIL_MEMORY();
        if (status != CAMSIEVE_OK)
            return status;
        history->is_bound = true;
        const struct slot *slot = &history->slots[!picture->is_past            ? SPARE
                                                  : is_later(history, time_ns) ? PRESENT
                                                                               : PAST];
        bindings->histories[i].memory = history->memory.memory + slot->offset;
        if (picture->is_past)
            bindings->histories[i].age_s =
                slot->is_filled ? (float)((double)age_ns(slot, time_ns) * 1e-9) : NO_PAST;
    }
    return CAMSIEVE_OK;
}

static void advance(struct history *history, int64_t time_ns)
{
    struct slot *slots = history->slots;
    struct slot written = {slots[SPARE].offset, true, time_ns};
    if (is_later(history, time_ns)) {
        slots[SPARE] = slots[PAST];
        slots[PAST] = slots[PRESENT];
    } else {
        slots[SPARE] = slots[PRESENT];
    }
    slots[PRESENT] = written;
}

/* It may be so without being bound: while only black is sent, no stage runs. */
static bool is_in_chain(const struct history *history, const camsieve_stream *stream)
{
    for (int i = 0; i < stream->plan->picture_count; i++)
        if (is_for(history, stream, &stream->plan->pictures[i]))
            return true;
    return false;
}

void histories_advance(camsieve_stream *stream, int64_t time_ns)
{
    int idle = 0;
    for (struct history **link = &stream->engine->histories; *link;) {
        struct history *history = *link;
        if (history->is_bound)
            advance(history, time_ns);
        if (!history->is_bound && history->stream == stream && !is_in_chain(history, stream) &&
            (++idle > MAX_IDLE || age_ns(&history->slots[PRESENT], time_ns) > IDLE_NS))
            drop(stream->engine, link);
        else
            link = &history->next;
    }
}

/* Those of the stream, or with NULL those on the GPU. */
static void drop_all(camsieve_engine *engine, const camsieve_stream *stream)
{
    for (struct history **link = &engine->histories; *link;)
        if (stream ? (*link)->stream == stream : (*link)->is_on_gpu)
            drop(engine, link);
        else
            link = &(*link)->next;
}

void histories_forget(camsieve_stream *stream)
{
    drop_all(stream->engine, stream);
}

void histories_leave_gpu(camsieve_engine *engine)
{
    drop_all(engine, NULL);
}
