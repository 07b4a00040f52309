/* The names of the benchmark's input and output formats. */
#ifndef APP_OPTIONS_BENCH_FORMATS_H
#define APP_OPTIONS_BENCH_FORMATS_H

#include "camsieve.h"

#define BENCH_INPUT_FORMATS "grey|yuyv|nv12|bgr|mjpeg"
#define BENCH_OUTPUT_FORMATS "auto|grey|bgr|rgb|yuyv|uyvy|nv12|yuv420|yuv422|yuv444"

const char *bench_format_name(camsieve_format format);

/* `name` is in one of the two lists, in any letter case. */
camsieve_format bench_format_named(const char *name);

#endif
