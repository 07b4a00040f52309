/* Reading a video's rotation tag. The engine does the turning. */
#ifndef APP_MEDIA_ORIENT_H
#define APP_MEDIA_ORIENT_H

#include "camsieve_private.h"

/* The CAMSIEVE_TURN_ steps for an MP4-style display matrix, to the nearest quarter turn. */
unsigned orient_from_matrix(const int32_t matrix[9]);

#endif
