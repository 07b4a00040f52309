#include "clips.h"

#include "person.h"
#include "source/demo/scene.h"
#include "suite.h"

#include <errno.h>
#include <libavformat/avformat.h>
#include <stdlib.h>
#include <string.h>

enum { DRAWN_FRAMES = 30, GREEN = 1 };

/* ---- MJPEG ---- */

static void check(const struct clip *clip, int status)
{
    if (status < 0)
        die("%s: %s", clip->path, av_err2str(status));
}

/* It frees the frames. */
static void write_avi(const struct clip *clip, struct coded_frame frames[DRAWN_FRAMES])
{
    AVFormatContext *file;
    check(clip, avformat_alloc_output_context2(&file, NULL, "avi", NULL));
    AVStream *stream = avformat_new_stream(file, NULL);
    AVPacket *packet = av_packet_alloc();
    if (!stream || !packet)
        die("out of memory");
    stream->time_base = (AVRational){1, clip->fps};
    stream->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    stream->codecpar->codec_id = AV_CODEC_ID_MJPEG;
    stream->codecpar->width = clip->width;
    stream->codecpar->height = clip->height;

    check(clip, avio_open(&file->pb, clip->path, AVIO_FLAG_WRITE));
    check(clip, avformat_write_header(file, NULL));
    for (int i = 0; i < clip->frames; i++) {
        packet->data = frames[i % DRAWN_FRAMES].bytes;
        packet->size = (int)frames[i % DRAWN_FRAMES].size;
        packet->pts = packet->dts = i;
        packet->flags = AV_PKT_FLAG_KEY;
        check(clip, av_write_frame(file, packet));
    }
    check(clip, av_write_trailer(file));
    check(clip, avio_closep(&file->pb));
    av_packet_free(&packet);
    avformat_free_context(file);
    coded_frames_free(frames, DRAWN_FRAMES);
}

void clip_write_mjpeg(const struct clip *clip, struct jpeg_style style)
{
    struct coded_frame frames[DRAWN_FRAMES];
    if (!demo_jpegs_make(frames, DRAWN_FRAMES, clip->width, clip->height, style))
        die("out of memory");
    write_avi(clip, frames);
}

void clip_write_person_mjpeg(const struct clip *clip)
{
    struct coded_frame frames[DRAWN_FRAMES];
    person_jpegs_make(frames, DRAWN_FRAMES, clip->width, clip->height);
    write_avi(clip, frames);
}

/* ---- Y4M ---- */

static struct coded_frame green_channel(const struct clip *clip, const uint8_t *bgr)
{
    struct coded_frame frame = {.size = (size_t)clip->width * (size_t)clip->height};
    if (!(frame.bytes = malloc(frame.size)))
        die("out of memory");
    for (size_t i = 0; i < frame.size; i++)
        frame.bytes[i] = bgr[3 * i + GREEN];
    return frame;
}

static void draw_grey_frames(const struct clip *clip, struct coded_frame frames[DRAWN_FRAMES])
{
    size_t stride = 3 * (size_t)clip->width;
    struct demo_scene *scene = demo_scene_create(clip->width, clip->height);
    uint8_t *bgr = malloc(stride * (size_t)clip->height);
    if (!scene || !bgr)
        die("out of memory");
    for (int i = 0; i < DRAWN_FRAMES; i++) {
        demo_scene_draw(scene, i, (double)i / clip->fps, bgr, stride);
        frames[i] = green_channel(clip, bgr);
    }
    free(bgr);
    demo_scene_destroy(scene);
}

void clip_write_grey_y4m(const struct clip *clip)
{
    struct coded_frame frames[DRAWN_FRAMES];
    draw_grey_frames(clip, frames);
    FILE *file = fopen(clip->path, "we");
    if (!file)
        die("%s: %s", clip->path, strerror(errno));
    fprintf(file, "YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 Cmono XCOLORRANGE=FULL\n", clip->width,
            clip->height, clip->fps);
    for (int i = 0; i < clip->frames; i++) {
        fputs("FRAME\n", file);
        fwrite(frames[i % DRAWN_FRAMES].bytes, 1, frames[i % DRAWN_FRAMES].size, file);
    }
    if (ferror(file) || fclose(file) != 0)
        die("%s: %s; TMPDIR chooses another disk", clip->path, strerror(errno));
    coded_frames_free(frames, DRAWN_FRAMES);
}
