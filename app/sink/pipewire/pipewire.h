/* The driver that publishes a camera in PipeWire. */
#ifndef APP_SINK_PIPEWIRE_PIPEWIRE_H
#define APP_SINK_PIPEWIRE_PIPEWIRE_H

#include "sink/sink.h"

extern const struct sink_driver pipewire_sink;

#endif
