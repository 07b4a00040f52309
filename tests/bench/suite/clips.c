#include "clips.h"

#include "source/demo/scene.h"
#include "suite.h"

#include <errno.h>
#include <jpeglib.h>
#include <libavformat/avformat.h>
#include <stdlib.h>
#include <string.h>

enum { FPS = 30, JPEG_QUALITY = 75, GREEN = 1 };

struct coded_frame {
    uint8_t *bytes;
    unsigned long size;
};

typedef struct coded_frame frame_coder(const struct clip *clip, uint8_t *bgr);

static void draw_frames(const struct clip *clip, frame_coder *code, struct coded_frame frames[FPS])
{
    size_t stride = 3 * (size_t)clip->width;
    struct demo_scene *scene = demo_scene_create(clip->width, clip->height);
    uint8_t *bgr = malloc(stride * (size_t)clip->height);
    if (!scene || !bgr)
        die("out of memory");
    for (int i = 0; i < FPS; i++) {
        demo_scene_draw(scene, i, (double)i / FPS, bgr, stride);
        frames[i] = code(clip, bgr);
    }
    free(bgr);
    demo_scene_destroy(scene);
}

static void free_frames(struct coded_frame frames[FPS])
{
    for (int i = 0; i < FPS; i++)
        free(frames[i].bytes);
}

/* ---- MJPEG ---- */

/* On an error libjpeg says why and exits. */
static struct coded_frame code_jpeg(const struct clip *clip, uint8_t *bgr)
{
    struct coded_frame frame = {0};
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &frame.bytes, &frame.size);
    jpeg.image_width = (JDIMENSION)clip->width;
    jpeg.image_height = (JDIMENSION)clip->height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_EXT_BGR;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, JPEG_QUALITY, TRUE);
    jpeg.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg, TRUE);
    for (JSAMPROW row = bgr; jpeg.next_scanline < jpeg.image_height; row += 3 * clip->width)
        jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return frame;
}

static void check(const struct clip *clip, int status)
{
    if (status < 0)
        die("%s: %s", clip->path, av_err2str(status));
}

void clip_write_mjpeg(const struct clip *clip)
{
    struct coded_frame frames[FPS];
    draw_frames(clip, code_jpeg, frames);
    AVFormatContext *file;
    check(clip, avformat_alloc_output_context2(&file, NULL, "avi", NULL));
    AVStream *stream = avformat_new_stream(file, NULL);
    AVPacket *packet = av_packet_alloc();
    if (!stream || !packet)
        die("out of memory");
    stream->time_base = (AVRational){1, FPS};
    stream->codecpar->codec_type = AVMEDIA_TYPE_VIDEO;
    stream->codecpar->codec_id = AV_CODEC_ID_MJPEG;
    stream->codecpar->width = clip->width;
    stream->codecpar->height = clip->height;

    check(clip, avio_open(&file->pb, clip->path, AVIO_FLAG_WRITE));
    check(clip, avformat_write_header(file, NULL));
    for (int i = 0; i < clip->frames; i++) {
        packet->data = frames[i % FPS].bytes;
        packet->size = (int)frames[i % FPS].size;
        packet->pts = packet->dts = i;
        packet->flags = AV_PKT_FLAG_KEY;
        check(clip, av_write_frame(file, packet));
    }
    check(clip, av_write_trailer(file));
    check(clip, avio_closep(&file->pb));
    av_packet_free(&packet);
    avformat_free_context(file);
    free_frames(frames);
}

/* ---- Y4M ---- */

static struct coded_frame code_grey(const struct clip *clip, uint8_t *bgr)
{
    struct coded_frame frame = {.size = (size_t)clip->width * (size_t)clip->height};
    if (!(frame.bytes = malloc(frame.size)))
        die("out of memory");
    for (size_t i = 0; i < frame.size; i++)
        frame.bytes[i] = bgr[3 * i + GREEN];
    return frame;
}

void clip_write_grey_y4m(const struct clip *clip)
{
    struct coded_frame frames[FPS];
    draw_frames(clip, code_grey, frames);
    FILE *file = fopen(clip->path, "we");
    if (!file)
        die("%s: %s", clip->path, strerror(errno));
    fprintf(file, "YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 Cmono XCOLORRANGE=FULL\n", clip->width,
            clip->height, FPS);
    for (int i = 0; i < clip->frames; i++) {
        fputs("FRAME\n", file);
        fwrite(frames[i % FPS].bytes, 1, frames[i % FPS].size, file);
    }
    if (ferror(file) || fclose(file) != 0)
        die("%s: %s; TMPDIR chooses another disk", clip->path, strerror(errno));
    free_frames(frames);
}
