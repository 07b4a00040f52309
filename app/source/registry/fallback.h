/* The demo, standing in for a camera until the user switches to one. */
#ifndef APP_SOURCE_REGISTRY_FALLBACK_H
#define APP_SOURCE_REGISTRY_FALLBACK_H

#include "source/source.h"

extern const struct source_driver fallback_source;

#endif
