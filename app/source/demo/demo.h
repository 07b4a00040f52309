/* The demo as a source: a camera that needs no hardware. */
#ifndef APP_SOURCE_DEMO_DEMO_H
#define APP_SOURCE_DEMO_DEMO_H

#include "source/source.h"

extern const struct source_driver demo_source;

#endif
