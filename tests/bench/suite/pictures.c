#include "pictures.h"

#include "media/bitmap.h"
#include "reference/figure.h"

static struct bitmap acquire(camsieve_engine *engine, camsieve_format format, int width, int height,
                             camsieve_frame **frame)
{
    if (camsieve_frame_acquire(engine, format, width, height, frame) != CAMSIEVE_OK)
        die("%s", camsieve_last_error());
    return bitmap_of(*frame);
}

static camsieve_status draw_backdrop(void *engine, const char *name, camsieve_frame **frame,
                                     char *problem, size_t problem_size)
{
    struct bitmap bgr = acquire(engine, CAMSIEVE_FORMAT_BGR, 1920, 1080, frame);
    draw_room(bgr.width, bgr.height, bgr.pixels, bgr.stride);
    return CAMSIEVE_OK;
}

static camsieve_status draw_overlay(void *engine, const char *name, camsieve_frame **frame,
                                    camsieve_frame **opacity, char *problem, size_t problem_size)
{
    struct bitmap bgr = acquire(engine, CAMSIEVE_FORMAT_BGR, 480, 270, frame);
    struct bitmap mask = acquire(engine, CAMSIEVE_FORMAT_GREY, bgr.width, bgr.height, opacity);
    draw_people(&SEATED_FIGURE, 1, bgr.width, bgr.height, bgr.pixels, bgr.stride, mask.pixels,
                mask.stride);
    return CAMSIEVE_OK;
}

camsieve_chain_options pictures_chain_options(const struct suite *suite)
{
    camsieve_chain_options options = CAMSIEVE_CHAIN_OPTIONS_INIT;
    options.read_picture = draw_backdrop;
    options.read_overlay = draw_overlay;
    options.user = suite->engines.reference.engine;
    return options;
}
