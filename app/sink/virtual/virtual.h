/* The driver that feeds a v4l2loopback device. */
#ifndef APP_SINK_VIRTUAL_VIRTUAL_H
#define APP_SINK_VIRTUAL_VIRTUAL_H

#include "sink/sink.h"

extern const struct sink_driver virtual_sink;

#endif
