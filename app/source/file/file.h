/* Video and picture files, other than Y4M. */
#ifndef APP_SOURCE_FILE_FILE_H
#define APP_SOURCE_FILE_FILE_H

#include "source/source.h"

extern const struct source_driver file_source;

#endif
