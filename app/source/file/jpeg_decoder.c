/* The decoder for JPEG and MJPEG files: a pool of threads, kept full. */
#include "media/jpeg_pool.h"
#include "source/file/decoder.h"

#include <stdlib.h>

enum { MAX_PIXELS_IN_FLIGHT = 1 << 28 };

struct jpeg_decoder {
    struct decoder decoder;
    struct jpeg_pool *pool;
    unsigned orientation;
    bool is_draining;
};

static void send_packet(struct decoder *decoder, AVPacket *packet)
{
    struct jpeg_decoder *jpeg = (struct jpeg_decoder *)decoder;
    if (!packet) {
        jpeg->is_draining = true;
        return;
    }
    const struct jpeg_times times = {packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts,
                                     .duration = packet->duration};
    if (!(packet->flags & AV_PKT_FLAG_DISCARD)) /* else an edit list has cut it out */
        jpeg_pool_submit(jpeg->pool, packet->data, packet->size, times);
    av_packet_unref(packet);
}

static enum decode_event receive_result(struct decoder *decoder, struct decoded *decoded)
{
    struct jpeg_decoder *jpeg = (struct jpeg_decoder *)decoder;
    struct jpeg_result result;
    if (!(jpeg->is_draining || jpeg_pool_is_full(jpeg->pool)) ||
        !jpeg_pool_take(jpeg->pool, &result))
        return DECODE_WANTS_PACKET;
    *decoded = (struct decoded){.fill = result.fill,
                                .fault = result.fault,
                                .frame = result.frame,
                                .timestamp = result.times.timestamp,
                                .duration = result.times.duration,
                                .orientation = jpeg->orientation};
    return DECODE_RESULT;
}

static void close_decoder(struct decoder *decoder)
{
    jpeg_pool_destroy(((struct jpeg_decoder *)decoder)->pool);
    free(decoder);
}

struct decoder *jpeg_decoder_open(const struct source_config *config, const struct demux *demux,
                                  struct fault *fault)
{
    const AVCodecParameters *video = demux->stream->codecpar;
    const int threads =
        FFMIN(config->threads, MAX_PIXELS_IN_FLIGHT / FFMAX(1, video->width * video->height));
    struct jpeg_pool *pool = jpeg_pool_create(demux->is_still ? JPEG_STILL : JPEG_VIDEO, threads,
                                              config->engine, config->luma_only);
    struct jpeg_decoder *jpeg = pool ? malloc(sizeof *jpeg) : NULL;
    if (!jpeg) {
        jpeg_pool_destroy(pool);
        fault_no_memory(fault);
        return NULL;
    }
    *jpeg = (struct jpeg_decoder){
        {send_packet, receive_result, close_decoder}, pool, .orientation = demux->orientation};
    return &jpeg->decoder;
}
