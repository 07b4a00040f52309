#include "sink/converter.h"

static bool has_size(const camsieve_frame *frame, const camsieve_target *target)
{
    return camsieve_frame_width(frame) == target->width + (target->even && target->width % 2) &&
           camsieve_frame_height(frame) == target->height + (target->even && target->height % 2);
}

static bool has_format(const camsieve_frame *frame, const camsieve_target *target)
{
    const camsieve_format format = camsieve_frame_format(frame);
    if (format != target->format)
        return false;
    if (format == CAMSIEVE_FORMAT_BGR || format == CAMSIEVE_FORMAT_RGB)
        return true;
    if (format == CAMSIEVE_FORMAT_GREY)
        return camsieve_frame_range(frame) == CAMSIEVE_RANGE_FULL;
    return camsieve_frame_matrix(frame) == target->matrix &&
           camsieve_frame_range(frame) == target->range;
}

static camsieve_status start(struct sink_converter *converter)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.backend = CAMSIEVE_BACKEND_CPU;
    options.cpu_only = true;
    options.threads = 1;
    camsieve_status status = camsieve_engine_create(&options, &converter->engine);
    if (status == CAMSIEVE_OK)
        status = camsieve_chain_parse("none", &converter->none, NULL);
    if (status == CAMSIEVE_OK)
        status = camsieve_stream_create(converter->engine, &converter->stream);
    if (status != CAMSIEVE_OK)
        sink_converter_free(converter);
    return status;
}

camsieve_status sink_converter_run(struct sink_converter *converter, camsieve_frame *frame,
                                   camsieve_target target, camsieve_frame **result)
{
    if (has_size(frame, &target)) {
        if (has_format(frame, &target)) {
            *result = camsieve_frame_retain(frame);
            return CAMSIEVE_OK;
        }
        /* If it has been padded, it must not be shrunk to be padded again. */
        target.width = target.height = 0;
    }
    const camsieve_status status = converter->stream ? CAMSIEVE_OK : start(converter);
    return status == CAMSIEVE_OK ? camsieve_stream_run(converter->stream, converter->none, frame, 0,
                                                       &target, 1, result)
                                 : status;
}

void sink_converter_free(struct sink_converter *converter)
{
    camsieve_stream_destroy(converter->stream);
    camsieve_chain_release(converter->none);
    camsieve_engine_destroy(converter->engine);
    *converter = (struct sink_converter){0};
}
