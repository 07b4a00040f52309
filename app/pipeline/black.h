/* The black frames that virtual cameras get without the filter thread's help: before the first
 * frame, and from the moment that the picture is to be hidden.
 */
#ifndef APP_PIPELINE_BLACK_H
#define APP_PIPELINE_BLACK_H

#include "pipeline/lifecycle.h"

/* Grey, from the pool. */
camsieve_status acquire_black(camsieve_engine *engine, int width, int height,
                              camsieve_frame **frame);

/* A virtual camera keeps the size of its first frame, so this one has that of the results to come.
 * It is not pinned, and may be kept while CUDA is given up. False after a message. */
bool make_placeholder(const struct pipeline_config *config, camsieve_frame **frame);

#endif
