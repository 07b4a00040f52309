#include "media/pixel_format.h"

#include <linux/videodev2.h>

/* The best for capture first: nothing to decode, the most chroma for the bytes, and grey last. */
static const struct pixel_format formats[] = {
    {V4L2_PIX_FMT_YUYV, AV_PIX_FMT_YUYV422, .engine = CAMSIEVE_FORMAT_YUYV},
    {V4L2_PIX_FMT_UYVY, AV_PIX_FMT_UYVY422, .engine = CAMSIEVE_FORMAT_UYVY},
    {V4L2_PIX_FMT_YUV422P, AV_PIX_FMT_YUV422P, .engine = CAMSIEVE_FORMAT_YUV422},
    {V4L2_PIX_FMT_NV12, AV_PIX_FMT_NV12, .engine = CAMSIEVE_FORMAT_NV12},
    {V4L2_PIX_FMT_YUV420, AV_PIX_FMT_YUV420P, .engine = CAMSIEVE_FORMAT_YUV420},
    {V4L2_PIX_FMT_YVU420, AV_PIX_FMT_YUV420P, .engine = CAMSIEVE_FORMAT_YUV420,
     .has_v_before_u = true},
    {V4L2_PIX_FMT_BGR24, AV_PIX_FMT_BGR24, .engine = CAMSIEVE_FORMAT_BGR},
    {V4L2_PIX_FMT_RGB24, AV_PIX_FMT_RGB24, .engine = CAMSIEVE_FORMAT_RGB},
    {V4L2_PIX_FMT_MJPEG, AV_PIX_FMT_YUVJ422P, .engine = CAMSIEVE_FORMAT_AUTO, .is_jpeg = true},
    {V4L2_PIX_FMT_JPEG, AV_PIX_FMT_YUVJ422P, .engine = CAMSIEVE_FORMAT_AUTO, .is_jpeg = true},
    {V4L2_PIX_FMT_GREY, AV_PIX_FMT_GRAY8, .engine = CAMSIEVE_FORMAT_GREY},
    {0, AV_PIX_FMT_YUV444P, .engine = CAMSIEVE_FORMAT_YUV444},
    /* Only for a virtual camera that another program has fixed to one of them. */
    {V4L2_PIX_FMT_YVYU, AV_PIX_FMT_YVYU422, .engine = CAMSIEVE_FORMAT_AUTO},
    {V4L2_PIX_FMT_NV21, AV_PIX_FMT_NV21, .engine = CAMSIEVE_FORMAT_AUTO},
    {V4L2_PIX_FMT_RGB32, AV_PIX_FMT_ARGB, .engine = CAMSIEVE_FORMAT_AUTO},
    {V4L2_PIX_FMT_BGR32, AV_PIX_FMT_BGRA, .engine = CAMSIEVE_FORMAT_AUTO},
};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

const struct pixel_format *pixel_format_by_fourcc(uint32_t fourcc)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (fourcc && formats[i].fourcc == fourcc)
            return &formats[i];
    return NULL;
}

const struct pixel_format *pixel_format_by_ffmpeg(enum AVPixelFormat format)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (formats[i].ffmpeg == format)
            return &formats[i];
    return NULL;
}

const struct pixel_format *pixel_format_by_engine(camsieve_format format)
{
    for (int i = 0; i < FORMAT_COUNT; i++)
        if (format != CAMSIEVE_FORMAT_AUTO && formats[i].engine == format)
            return &formats[i];
    return NULL;
}

int pixel_format_rank(uint32_t fourcc)
{
    const struct pixel_format *format = pixel_format_by_fourcc(fourcc);
    const bool is_readable = format && (format->is_jpeg || format->engine != CAMSIEVE_FORMAT_AUTO);
    return is_readable ? (int)(format - formats) : -1;
}
