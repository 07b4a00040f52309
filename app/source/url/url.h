/* URLs and GStreamer pipelines, through OpenCV's videoio. */
#ifndef APP_SOURCE_URL_URL_H
#define APP_SOURCE_URL_URL_H

#include "source/source.h"

extern const struct source_driver url_source;

#endif
