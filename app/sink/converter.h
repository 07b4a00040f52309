/* Brings a frame to a sink's target where the filter thread could not: the first frames of a
 * device, a snapshot, or the black that covers a picture. It has a small CPU engine of its own.
 */
#ifndef APP_SINK_CONVERTER_H
#define APP_SINK_CONVERTER_H

#include "camsieve.h"

/* Starts as zeros, and takes no memory before the first frame that needs a change. */
struct sink_converter {
    camsieve_engine *engine;
    camsieve_stream *stream;
    camsieve_chain *none;
};

/* The target states a format and a size. The result is another reference to the frame if that is
 * right already. Release it; it may outlive the converter. */
camsieve_status sink_converter_run(struct sink_converter *converter, camsieve_frame *frame,
                                   camsieve_target target, camsieve_frame **result);

void sink_converter_free(struct sink_converter *converter);

#endif
