#include "engine/jpeg.h"

#include "camsieve_jpeg.h"
#include "engine/engine.h"
#include "frame/frame.h"
#include "jpeg/frame.h"

camsieve_status camsieve_frame_from_jpeg(camsieve_engine *engine, const uint8_t *data, size_t size,
                                         camsieve_frame **frame)
{
    if (frame)
        *frame = NULL;
    if (!engine || !data || !frame)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_frame_from_jpeg was given NULL");
    return jpeg_frame_create(engine->pool, data, size, frame);
}

camsieve_status camsieve_jpeg_salvage(camsieve_engine *engine, const uint8_t *data, size_t size,
                                      camsieve_frame **frame)
{
    return jpeg_frame_salvage(engine->pool, data, size, frame);
}

bool camsieve_jpeg_needs_cpu(const camsieve_engine *engine, const camsieve_frame *frame)
{
    (void)frame;
    return engine->last_need != NEEDS_NOTHING;
}

camsieve_status camsieve_jpeg_decode_ahead(camsieve_engine *engine, camsieve_frame *frame)
{
    frame->jpeg.lacks_chroma =
        engine->last_need != NEEDS_ALL && camsieve_format_planes(frame->jpeg.format) > 1;
    return jpeg_frame_decode(engine->pool, frame, frame->jpeg.lacks_chroma, &frame->jpeg.pixels);
}

static enum input_need need_of(const struct plan *plan)
{
    const int planes = plan_input_planes(plan);
    return planes == 0 ? NEEDS_NOTHING : planes == 1 ? NEEDS_LUMA : NEEDS_ALL;
}

camsieve_status engine_input_pixels(camsieve_engine *engine, const struct plan *plan,
                                    camsieve_frame *input, camsieve_frame **pixels)
{
    if (input->image.format != CAMSIEVE_FORMAT_JPEG) {
        *pixels = camsieve_frame_retain(input);
        return CAMSIEVE_OK;
    }
    const enum input_need need = need_of(plan);
    engine->last_need = need;
    if (need == NEEDS_NOTHING)
        *pixels = camsieve_frame_retain(input);
    else if (input->jpeg.pixels && (need == NEEDS_LUMA || !input->jpeg.lacks_chroma))
        *pixels = camsieve_frame_retain(input->jpeg.pixels);
    else
        return jpeg_frame_decode(engine->pool, input, need == NEEDS_LUMA, pixels);
    return CAMSIEVE_OK;
}
