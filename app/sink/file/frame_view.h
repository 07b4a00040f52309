/* A frame as libavcodec takes it, with no copy. */
#ifndef APP_SINK_FILE_FRAME_VIEW_H
#define APP_SINK_FILE_FRAME_VIEW_H

#include "camsieve.h"

#include <libavutil/frame.h>

/* A read-only view for av_frame_free(), or NULL if memory ran out. The frame stays retained for as
 * long as the view, or an encoder's reference to it, lasts. */
AVFrame *frame_view(camsieve_frame *frame);

#endif
