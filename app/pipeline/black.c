#include "pipeline/black.h"

#include "base/message.h"

#include <string.h>

/* For a camera that cannot tell its size yet: the first of these that the chain fits. */
static const struct {
    int width, height;
} usual_sizes[] = {{1280, 720}, {1920, 1080}, {3840, 2160}, {7680, 4320}};

camsieve_status acquire_black(camsieve_engine *engine, int width, int height,
                              camsieve_frame **frame)
{
    camsieve_status status =
        camsieve_frame_acquire(engine, CAMSIEVE_FORMAT_GREY, width, height, frame);
    if (status == CAMSIEVE_OK)
        memset(camsieve_frame_plane(*frame, 0), 0,
               camsieve_frame_stride(*frame, 0) * (size_t)height);
    return status;
}

static camsieve_status placeholder_for(const struct pipeline_config *config, int width, int height,
                                       camsieve_frame **frame)
{
    camsieve_shape shapes[CAMSIEVE_MAX_STAGES + 1] = {{CAMSIEVE_FORMAT_GREY, width, height}};
    const camsieve_shape *result = &shapes[camsieve_chain_length(config->settings.chain)];
    camsieve_status status = camsieve_chain_shapes(config->settings.chain, shapes);
    return status == CAMSIEVE_OK
               ? acquire_black(config->engine, result->width, result->height, frame)
               : status;
}

bool make_placeholder(const struct pipeline_config *config, camsieve_frame **frame)
{
    const struct source *source = config->source;
    camsieve_status status = CAMSIEVE_ERROR_CHAIN;
    camsieve_engine_set_pageable(config->engine, true);
    if (source->width)
        status = placeholder_for(config, source->width, source->height, frame);
    for (size_t i = 0; !source->width && status == CAMSIEVE_ERROR_CHAIN &&
                       i < sizeof usual_sizes / sizeof *usual_sizes;
         i++)
        status = placeholder_for(config, usual_sizes[i].width, usual_sizes[i].height, frame);
    if (status == CAMSIEVE_ERROR_CHAIN && config->chain_is_remembered)
        status = acquire_black(config->engine, source->width ? source->width : usual_sizes->width,
                               source->width ? source->height : usual_sizes->height, frame);
    camsieve_engine_set_pageable(config->engine, false);
    if (status != CAMSIEVE_OK)
        message("cannot filter the camera's frames: %s", camsieve_last_error());
    return status == CAMSIEVE_OK;
}
