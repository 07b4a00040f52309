#include "engine/jpeg.h"

#include "camsieve_jpeg.h"
#include "engine/engine.h"
#include "frame/frame.h"
#include "jpeg/frame.h"

/* A miss costs a run twice, and decodes on the filter's own thread. So a stream that keeps missing
 * is better decoded ahead for a while. */
enum { MISSES_BEFORE_REST = 2, REST_RUNS = 60 };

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
                                      bool luma_only, camsieve_frame **frame)
{
    return jpeg_frame_salvage(engine->pool, data, size, luma_only, frame);
}

static bool suits_gpu(const camsieve_engine *engine, const camsieve_frame *frame)
{
    return engine->backend == CAMSIEVE_BACKEND_CUDA && frame->jpeg.description.header_bytes;
}

bool camsieve_jpeg_needs_cpu(const camsieve_engine *engine, const camsieve_frame *frame)
{
    return engine->jpegs.last_need != NEEDS_NOTHING &&
           (!suits_gpu(engine, frame) || engine->jpegs.runs_to_rest > 0);
}

camsieve_status camsieve_jpeg_decode_ahead(camsieve_engine *engine, camsieve_frame *frame)
{
    frame->jpeg.lacks_chroma =
        engine->jpegs.last_need != NEEDS_ALL && camsieve_format_planes(frame->jpeg.format) > 1;
    return jpeg_frame_decode(engine->pool, frame, frame->jpeg.lacks_chroma, &frame->jpeg.pixels);
}

static enum input_need need_of(const struct plan *plan)
{
    const int planes = plan_input_planes(plan);
    return planes == 0 ? NEEDS_NOTHING : planes == 1 ? NEEDS_LUMA : NEEDS_ALL;
}

static bool has_pixels(const camsieve_frame *jpeg, enum input_need need)
{
    return jpeg->jpeg.pixels && (need == NEEDS_LUMA || !jpeg->jpeg.lacks_chroma);
}

/* Replace a JPEG frame by libjpeg's pixels. */
static camsieve_status take_pixels(camsieve_engine *engine, enum input_need need,
                                   camsieve_frame **frame)
{
    camsieve_frame *jpeg = *frame;
    camsieve_status status = CAMSIEVE_OK;
    if (has_pixels(jpeg, need))
        *frame = camsieve_frame_retain(jpeg->jpeg.pixels);
    else
        status = jpeg_frame_decode(engine->pool, jpeg, need == NEEDS_LUMA, frame);
    camsieve_frame_release(jpeg);
    return status;
}

/* The GPU never calls a frame damaged. What it is not sure of, libjpeg judges. */
camsieve_status engine_run_jpeg(camsieve_engine *engine, const struct plan *plan,
                                struct bindings *bindings)
{
    camsieve_frame **frames = bindings->frames;
    struct jpeg_tally *tally = &engine->jpegs;
    const camsieve_frame *jpeg = frames[INPUT_PICTURE];
    const enum input_need need = need_of(plan);
    tally->last_need = need;
    if (need == NEEDS_NOTHING)
        return run_plan(engine, plan, bindings);
    if (tally->runs_to_rest > 0)
        tally->runs_to_rest--;

    const bool tries_gpu = suits_gpu(engine, jpeg) && !has_pixels(jpeg, need) &&
                           engine->cuda_settings.kernel != CAMSIEVE_KERNEL_BUS_LIMIT;
    if (tries_gpu) {
        const camsieve_status status = run_plan(engine, plan, bindings);
        if (status != CAMSIEVE_OK)
            return status;
        if (cuda_has_decoded(engine->cuda)) {
            tally->decoded_on_gpu++;
            tally->misses = 0;
            tally->runs_to_rest = 0;
            return CAMSIEVE_OK;
        }
    }
    const camsieve_status status = take_pixels(engine, need, &frames[INPUT_PICTURE]);
    if (status != CAMSIEVE_OK)
        return status;
    if (tries_gpu) {
        tally->misses = min_int(tally->misses + 1, MISSES_BEFORE_REST);
        tally->runs_to_rest = tally->misses == MISSES_BEFORE_REST ? REST_RUNS : 0;
    }
    return run_plan(engine, plan, bindings);
}

size_t camsieve_jpeg_gpu_count(const camsieve_engine *engine)
{
    return engine->jpegs.decoded_on_gpu;
}

camsieve_status camsieve_jpeg_decode_only(camsieve_engine *engine, const camsieve_frame *frame)
{
    if (!suits_gpu(engine, frame))
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "this is no JPEG for the GPU, or CUDA is not in use");
    const camsieve_status status = cuda_decode(engine->cuda, &engine->cuda_settings, frame);
    if (status == CAMSIEVE_OK && !cuda_has_decoded(engine->cuda))
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "the GPU leaves this JPEG to libjpeg");
    return status;
}
