/* Black frames, which stand in for a picture that is hidden or has not come yet. */
#ifndef APP_PIPELINE_BLACK_H
#define APP_PIPELINE_BLACK_H

#include "pipeline/lifecycle.h"

/* Grey or BGR, from the pool. */
camsieve_status acquire_black(camsieve_engine *engine, camsieve_format format, int width,
                              int height, camsieve_frame **frame);

/* A virtual camera keeps the size of its first frame, so this one has that of the results to come.
 * It is not pinned, and may be kept while CUDA is given up. False after a message. */
bool make_placeholder(const struct pipeline_config *config, camsieve_frame **frame);

#endif
