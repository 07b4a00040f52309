#include "pipewire/publisher_stream.h"

#include "base/clock.h"

#include <errno.h>

#define STUCK_NS (NS_PER_S / 4)

/* ---- Buffers ---- */

static void replace_buffer(struct published_stream *node, const struct pw_buffer *old,
                           struct pw_buffer *new)
{
    for (int i = 0; i < MAX_PUBLISHED_BUFFERS; i++) {
        if (node->buffers[i] == old) {
            node->buffers[i] = new;
            return;
        }
    }
}

void published_blacken(struct published_stream *node)
{
    for (int i = 0; node->holds_picture && i < MAX_PUBLISHED_BUFFERS; i++)
        if (node->buffers[i])
            published_fill(node->buffers[i]->buffer, node->shape, NULL);
    node->holds_picture = false;
}

static void on_add_buffer(void *user, struct pw_buffer *buffer)
{
    replace_buffer(user, NULL, buffer);
}

/* They are removed all together, and the server or a reader may keep their memory. */
static void on_remove_buffer(void *user, struct pw_buffer *buffer)
{
    published_blacken(user);
    replace_buffer(user, buffer, NULL);
}

/* libpipewire refuses a buffer that a reader still holds, and offers the next one then. */
static struct pw_buffer *take_free_buffer(struct published_stream *node)
{
    struct pw_buffer *buffer = NULL;
    for (int i = 0; !buffer && i < MAX_PUBLISHED_BUFFERS; i++)
        buffer = pw_stream_dequeue_buffer(node->stream);
    return buffer;
}

/* Readers share the buffers, so one that is stuck, or was killed with some in hand, would freeze
 * the picture for the others, and keep black from them. What it holds is then overwritten. */
static void reclaim_buffers(struct published_stream *node)
{
    for (int i = 0; i < MAX_PUBLISHED_BUFFERS; i++) {
        struct spa_meta_busy *busy =
            node->buffers[i]
                ? spa_buffer_find_meta_data(node->buffers[i]->buffer, SPA_META_Busy, sizeof *busy)
                : NULL;
        if (busy)
            __atomic_store_n(&busy->count, 0, __ATOMIC_SEQ_CST);
    }
}

/* A reader that is only slow should lose frames, and not see them torn. */
static struct pw_buffer *take_buffer(struct published_stream *node, bool is_urgent)
{
    struct pw_buffer *buffer = take_free_buffer(node);
    if (!buffer && (is_urgent || clock_now_ns() - node->last_sent_ns > STUCK_NS)) {
        reclaim_buffers(node);
        buffer = take_free_buffer(node);
    }
    return buffer;
}

void published_send(struct published_stream *node, const camsieve_frame *frame)
{
    struct pw_buffer *buffer = take_buffer(node, !frame);
    if (buffer) {
        node->last_sent_ns = clock_now_ns();
        const bool is_filled = published_fill(buffer->buffer, node->shape, frame);
        struct spa_meta_header *header =
            spa_buffer_find_meta_data(buffer->buffer, SPA_META_Header, sizeof *header);
        if (header)
            *header = (struct spa_meta_header){
                .flags = is_filled ? 0 : SPA_META_HEADER_FLAG_CORRUPTED,
                .pts = node->last_sent_ns,
                .seq = node->frames_sent++,
            };
        node->holds_picture |= frame != NULL;
        pw_stream_queue_buffer(node->stream, buffer);
    }
    /* Even with nothing to send, since buffers come back only in a cycle of the graph. */
    pw_stream_trigger_process(node->stream);
}

/* ---- The node ---- */

static void on_param_changed(void *user, uint32_t id, const struct spa_pod *param)
{
    struct published_stream *node = user;
    if (id != SPA_PARAM_Format || !param)
        return;
    published_blacken(node); /* while their format is still known */
    if (!published_read_choice(param, &node->shape)) {
        pw_stream_set_error(node->stream, -EINVAL, "that format was not offered");
        return;
    }
    uint8_t room[PUBLISHED_PARAM_BYTES];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *params[MAX_PUBLISHED_PARAMS];
    const int count = published_buffer_needs(&builder, node->shape, params);
    pw_stream_update_params(node->stream, params, (uint32_t)count);
}

/* The state is asked for, since one reader's failed link is announced as an error too, although
 * the stream goes on. */
static void on_state_changed(void *user, enum pw_stream_state old, enum pw_stream_state announced,
                             const char *error)
{
    (void)old, (void)announced, (void)error;
    struct published_stream *node = user;
    const enum pw_stream_state state = pw_stream_get_state(node->stream, NULL);
    node->on_state(node->user, state == PW_STREAM_STATE_CONNECTING  ? PUBLISHED_STARTING
                               : state == PW_STREAM_STATE_PAUSED    ? PUBLISHED_UNREAD
                               : state == PW_STREAM_STATE_STREAMING ? PUBLISHED_READ
                                                                    : PUBLISHED_FAILED);
}

/* Chromium and the camera portal pass over a source without the role. */
static struct pw_stream *create_stream(struct pw_core *core, const char *name)
{
    /* clang-format off */
    struct pw_properties *properties = pw_properties_new(
        PW_KEY_MEDIA_CLASS, "Video/Source",
        PW_KEY_MEDIA_ROLE, "Camera",
        PW_KEY_NODE_NAME, name,
        PW_KEY_NODE_NICK, name,
        PW_KEY_NODE_DESCRIPTION, name,
        PIPEWIRE_KEY_OWN_OUTPUT, "true",
        NULL);
    /* clang-format on */
    return properties ? pw_stream_new(core, name, properties) : NULL;
}

bool published_open(struct published_stream *node, struct pw_core *core)
{
    static const struct pw_stream_events events = {
        PW_VERSION_STREAM_EVENTS,          .state_changed = on_state_changed,
        .add_buffer = on_add_buffer,       .remove_buffer = on_remove_buffer,
        .param_changed = on_param_changed,
    };
    node->stream = create_stream(core, node->name);
    if (!node->stream)
        return false;
    node->hook = (struct spa_hook){0};
    pw_stream_add_listener(node->stream, &node->hook, &events, node);

    uint8_t room[PUBLISHED_PARAM_BYTES];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    const struct spa_pod *params[MAX_PUBLISHED_PARAMS];
    const int count = published_offers(&builder, node->shape, node->rate, params);
    return pw_stream_connect(node->stream, PW_DIRECTION_OUTPUT, PW_ID_ANY,
                             PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_MAP_BUFFERS, params,
                             (uint32_t)count) >= 0;
}

void published_close(struct published_stream *node, struct pipewire *connection)
{
    struct pw_stream *stream = node->stream;
    if (!stream)
        return;
    published_blacken(node);
    spa_hook_remove(&node->hook);
    node->stream = NULL;
    memset(node->buffers, 0, sizeof node->buffers);
    pipewire_destroy_stream(connection, stream);
}
