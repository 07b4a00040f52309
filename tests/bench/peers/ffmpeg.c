/* A libavfilter graph on one thread. It may take the input's bytes as packed or as planar RGB, so
 * that it pays for no conversion to the layout that it prefers, and none back.
 */
#include "peer.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <stdio.h>
#include <stdlib.h>

static const enum AVPixelFormat layouts[] = {AV_PIX_FMT_BGR24, AV_PIX_FMT_GBRP};

struct ffmpeg {
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    AVFrame *frame;
    int64_t frame_count;
    char problem[AV_ERROR_MAX_STRING_SIZE];
};

static const char *explain(struct ffmpeg *ffmpeg, int status)
{
    return status < 0 ? av_make_error_string(ffmpeg->problem, sizeof ffmpeg->problem, status)
                      : NULL;
}

static int build_graph(struct ffmpeg *ffmpeg, const struct peer_instance *instance)
{
    char text[1024];
    snprintf(text, sizeof text,
             "buffer@in=video_size=%dx%d:pix_fmt=%d:time_base=1/30:pixel_aspect=1/1,%s,"
             "buffersink@out",
             instance->width, instance->height, layouts[instance->setting], instance->graph);
    ffmpeg->graph->nb_threads = 1;
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    int status = avfilter_graph_parse2(ffmpeg->graph, text, &inputs, &outputs);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    if (status < 0)
        return status;
    ffmpeg->source = avfilter_graph_get_filter(ffmpeg->graph, "buffer@in");
    ffmpeg->sink = avfilter_graph_get_filter(ffmpeg->graph, "buffersink@out");
    return avfilter_graph_config(ffmpeg->graph, NULL);
}

static const char *open_peer(struct peer_instance *instance)
{
    snprintf(instance->description, sizeof instance->description, "%s: %s on %s", av_version_info(),
             instance->graph, av_get_pix_fmt_name(layouts[instance->setting]));
    av_log_set_level(AV_LOG_ERROR);
    struct ffmpeg *ffmpeg = instance->state = calloc(1, sizeof *ffmpeg);
    if (!ffmpeg || !(ffmpeg->graph = avfilter_graph_alloc()) || !(ffmpeg->frame = av_frame_alloc()))
        return "out of memory";
    return explain(ffmpeg, build_graph(ffmpeg, instance));
}

static void keep_pixels(void *opaque, uint8_t *pixels)
{
}

/* The result stays in the graph's own pool. */
static const char *run(struct peer_instance *instance, const uint8_t *in, uint8_t *out)
{
    struct ffmpeg *ffmpeg = instance->state;
    AVFrame *frame = ffmpeg->frame;
    frame->format = layouts[instance->setting];
    frame->width = instance->width;
    frame->height = instance->height;
    frame->pts = ffmpeg->frame_count++;
    frame->buf[0] = av_buffer_create((uint8_t *)in, instance->stride * (size_t)instance->height,
                                     keep_pixels, NULL, AV_BUFFER_FLAG_READONLY);
    int status = frame->buf[0]
                     ? av_image_fill_arrays(frame->data, frame->linesize, in, frame->format,
                                            instance->width, instance->height, 1)
                     : AVERROR(ENOMEM);
    if (status >= 0)
        status = av_buffersrc_add_frame(ffmpeg->source, frame);
    if (status >= 0)
        status = av_buffersink_get_frame(ffmpeg->sink, frame);
    av_frame_unref(frame);
    return explain(ffmpeg, status);
}

static void close_peer(struct peer_instance *instance)
{
    struct ffmpeg *ffmpeg = instance->state;
    if (!ffmpeg)
        return;
    avfilter_graph_free(&ffmpeg->graph);
    av_frame_free(&ffmpeg->frame);
    free(ffmpeg);
}

const struct peer peer = {"FFmpeg",  NULL, sizeof layouts / sizeof *layouts,
                          open_peer, run,  close_peer};
