/* The decoder for JPEG and MJPEG files. Their frames do not depend on each other, so each worker
 * decodes a whole one, and a ring hands them back in order.
 */
#include "media/jpeg.h"
#include "source/file/decoder.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MAX_WORKERS = 32,
    SPARE_SLOTS = 2, /* work for whoever finishes before the oldest frame is done */
    MAX_PIXELS_IN_FLIGHT = 1 << 28,
};

struct slot {
    AVPacket *packet;
    struct decoded decoded;
    bool done;
};

struct jpeg_queue {
    struct decoder decoder;
    const struct source_config *config;
    unsigned orientation;
    bool is_picture, draining;
    int length, worker_count;
    pthread_t workers[MAX_WORKERS];
    struct slot slots[MAX_WORKERS + SPARE_SLOTS];

    pthread_mutex_t lock; /* for `done`, and for writing what follows */
    pthread_cond_t work_sent, work_done;
    uint64_t sent, started, received; /* packet n lies in slot n % length */
    bool closing;
};

int jpeg_queue_length(int threads)
{
    return threads > 1 ? FFMIN(threads, MAX_WORKERS) + SPARE_SLOTS : 1;
}

static void decode_slot(const struct jpeg_queue *queue, struct slot *slot)
{
    const AVPacket *packet = slot->packet;
    struct decoded *decoded = &slot->decoded;
    decoded->timestamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    decoded->duration = packet->duration;
    decoded->orientation = queue->orientation;
    decoded->fill = (queue->is_picture ? jpeg_salvage : jpeg_decode)(
        queue->config->engine, packet->data, packet->size, queue->config->luma_only,
        &decoded->frame, &decoded->fault);
}

static void *work(void *argument)
{
    struct jpeg_queue *queue = argument;
    pthread_mutex_lock(&queue->lock);
    while (!queue->closing) {
        if (queue->started == queue->sent) {
            pthread_cond_wait(&queue->work_sent, &queue->lock);
            continue;
        }
        struct slot *slot = &queue->slots[queue->started++ % queue->length];
        pthread_mutex_unlock(&queue->lock);
        decode_slot(queue, slot);
        pthread_mutex_lock(&queue->lock);
        slot->done = true;
        pthread_cond_signal(&queue->work_done);
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static void queue_send(struct decoder *decoder, AVPacket *packet)
{
    struct jpeg_queue *queue = (struct jpeg_queue *)decoder;
    if (!packet) {
        queue->draining = true;
        return;
    }
    if (packet->flags & AV_PKT_FLAG_DISCARD) { /* an edit list has cut it out */
        av_packet_unref(packet);
        return;
    }
    struct slot *slot = &queue->slots[queue->sent % queue->length];
    av_packet_move_ref(slot->packet, packet);
    pthread_mutex_lock(&queue->lock);
    slot->done = false;
    queue->sent++;
    pthread_cond_signal(&queue->work_sent);
    pthread_mutex_unlock(&queue->lock);
}

static void await_slot(struct jpeg_queue *queue, const struct slot *slot)
{
    pthread_mutex_lock(&queue->lock);
    while (!slot->done)
        pthread_cond_wait(&queue->work_done, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

static enum decode_event queue_receive(struct decoder *decoder, struct decoded *decoded)
{
    struct jpeg_queue *queue = (struct jpeg_queue *)decoder;
    const int in_flight = (int)(queue->sent - queue->received);
    if (in_flight < (queue->draining ? 1 : queue->length))
        return DECODE_WANTS_PACKET;

    struct slot *oldest = &queue->slots[queue->received % queue->length];
    if (queue->worker_count)
        await_slot(queue, oldest);
    if (!queue->worker_count || oldest->decoded.fill == FILL_POOL_EMPTY)
        decode_slot(queue, oldest);
    *decoded = oldest->decoded;
    if (decoded->fill != FILL_POOL_EMPTY) {
        oldest->decoded.frame = NULL;
        av_packet_unref(oldest->packet);
        queue->received++;
    }
    return DECODE_PICTURE;
}

static void queue_close(struct decoder *decoder)
{
    struct jpeg_queue *queue = (struct jpeg_queue *)decoder;
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->work_sent);
    pthread_mutex_unlock(&queue->lock);
    for (int i = 0; i < queue->worker_count; i++)
        pthread_join(queue->workers[i], NULL);
    for (int i = 0; i < queue->length; i++) {
        camsieve_frame_release(queue->slots[i].decoded.frame);
        av_packet_free(&queue->slots[i].packet);
    }
    pthread_cond_destroy(&queue->work_done);
    pthread_cond_destroy(&queue->work_sent);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static bool start(struct jpeg_queue *queue)
{
    for (int i = 0; i < queue->length; i++)
        if (!(queue->slots[i].packet = av_packet_alloc()))
            return false;
    /* Fewer workers than wanted, or none, only make it slower. */
    while (queue->worker_count < queue->length - SPARE_SLOTS &&
           pthread_create(&queue->workers[queue->worker_count], NULL, work, queue) == 0)
        queue->worker_count++;
    return true;
}

struct decoder *jpeg_queue_open(const struct source_config *config, const struct demux *demux,
                                struct fault *fault)
{
    const AVStream *stream = demux->stream;
    const int pixels = FFMAX(1, stream->codecpar->width * stream->codecpar->height);
    struct jpeg_queue *queue = malloc(sizeof *queue);
    if (queue) {
        *queue = (struct jpeg_queue){
            .decoder = {queue_send, queue_receive, queue_close},
            .config = config,
            .orientation = demux->orientation,
            .is_picture = demux->is_picture,
            .length = jpeg_queue_length(FFMIN(config->threads, MAX_PIXELS_IN_FLIGHT / pixels)),
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .work_sent = PTHREAD_COND_INITIALIZER,
            .work_done = PTHREAD_COND_INITIALIZER,
        };
        if (start(queue))
            return &queue->decoder;
        queue_close(&queue->decoder);
    }
    fault_no_memory(fault);
    return NULL;
}
