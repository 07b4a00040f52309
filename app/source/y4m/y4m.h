/* Y4M, from a file or a pipe. */
#ifndef APP_SOURCE_Y4M_Y4M_H
#define APP_SOURCE_Y4M_Y4M_H

#include "source/source.h"

extern const struct source_driver y4m_source;

#endif
