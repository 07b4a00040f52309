/* Reads an input for a moment, as fast as it delivers. */
#ifndef APP_BENCH_SAMPLE_H
#define APP_BENCH_SAMPLE_H

#include "bench/workload.h"
#include "source/source.h"

struct sample {
    int frame_count;
    double capture_ms, decoding_ms; /* means for one frame */
    int kept_count;                 /* of the first frames; at least 1 on success */
    camsieve_frame *kept[MAX_ROTATION];
};

/* The config's stop_fd is ignored. False after a message; release `kept` in either case. */
bool sample_take(struct sample *sample, struct source_config config);

#endif
