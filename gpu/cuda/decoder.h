/* The host's side of jpeg.cu: its memory, sending it a JPEG, and reading its verdict. */
#ifndef GPU_CUDA_DECODER_H
#define GPU_CUDA_DECODER_H

#include "cuda/backend.h"
#include "plan/scratch.h"

struct gpu_decoder {
    struct scratch staging; /* mapped: the verdict, then the packet */
    struct scratch packet, records, sums, blocks;
    bool is_queued; /* in the run in progress, or else the last */
};

/* Queue the decoding of a JPEG frame's first `planes` planes. If the host can see already that the
 * frame is one for libjpeg, nothing is queued, and is_queued says so. */
camsieve_status decoder_queue(struct cuda_backend *cuda, camsieve_transfer transfer,
                              const camsieve_frame *jpeg, const struct image *out, int planes);

void decoder_free(struct cuda_backend *cuda);

#endif
