#include "options/bench_formats.h"

#include <strings.h>

static const char *const names[] = {
    [CAMSIEVE_FORMAT_AUTO] = "auto",     [CAMSIEVE_FORMAT_GREY] = "grey",
    [CAMSIEVE_FORMAT_BGR] = "bgr",       [CAMSIEVE_FORMAT_RGB] = "rgb",
    [CAMSIEVE_FORMAT_YUYV] = "yuyv",     [CAMSIEVE_FORMAT_UYVY] = "uyvy",
    [CAMSIEVE_FORMAT_NV12] = "nv12",     [CAMSIEVE_FORMAT_YUV420] = "yuv420",
    [CAMSIEVE_FORMAT_YUV422] = "yuv422", [CAMSIEVE_FORMAT_YUV444] = "yuv444",
    [CAMSIEVE_FORMAT_JPEG] = "mjpeg",
};

const char *bench_format_name(camsieve_format format)
{
    return names[format];
}

camsieve_format bench_format_named(const char *name)
{
    for (size_t format = 0; format < sizeof names / sizeof *names; format++)
        if (names[format] && strcasecmp(name, names[format]) == 0)
            return (camsieve_format)format;
    return CAMSIEVE_FORMAT_AUTO;
}
