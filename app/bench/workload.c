#include "bench/workload.h"

#include <string.h>
#include <sys/param.h>

#define ROTATION_BYTES ((size_t)128 << 20)

static size_t plane_bytes(const camsieve_frame *frame, int plane)
{
    int rows =
        camsieve_format_rows(camsieve_frame_format(frame), plane, camsieve_frame_height(frame));
    return camsieve_frame_stride(frame, plane) * (size_t)rows;
}

int rotation_for(camsieve_frame *const frames[], int count)
{
    size_t bytes = 1;
    for (int i = 0; i < count; i++)
        for (int plane = 0; camsieve_frame_plane(frames[i], plane); plane++)
            bytes += plane_bytes(frames[i], plane);
    return (int)MAX(2, MIN(ROTATION_BYTES / bytes, MAX_ROTATION));
}

void frames_release(camsieve_frame *frames[], int count)
{
    for (int i = count - 1; i >= 0; i--) {
        camsieve_frame_release(frames[i]);
        frames[i] = NULL;
    }
}

/* A xorshift generator. The rows of a pool's frame are whole words long. */
static camsieve_status make_noise(camsieve_engine *engine, const struct workload_spec *spec,
                                  int seed, camsieve_frame **frame)
{
    camsieve_status status =
        camsieve_frame_acquire(engine, spec->format, spec->width, spec->height, frame);
    uint64_t word = UINT64_C(0x9e3779b97f4a7c15) * (uint64_t)(seed + 1);
    for (int plane = 0; status == CAMSIEVE_OK && camsieve_frame_plane(*frame, plane); plane++) {
        uint8_t *pixels = camsieve_frame_plane(*frame, plane);
        for (size_t at = 0, end = plane_bytes(*frame, plane); at < end; at += sizeof word) {
            word ^= word << 13;
            word ^= word >> 7;
            word ^= word << 17;
            memcpy(pixels + at, &word, sizeof word);
        }
    }
    return status;
}

camsieve_status workload_create(struct workload *workload, const struct bench_engines *engines,
                                const struct workload_spec *spec)
{
    *workload = (struct workload){.spec = *spec};
    camsieve_status status = make_noise(engines->reference, spec, 0, &workload->pageable[0]);
    if (status != CAMSIEVE_OK)
        return status;
    workload->rotation = rotation_for(workload->pageable, 1);
    for (int i = 1; status == CAMSIEVE_OK && i < workload->rotation; i++)
        status = make_noise(engines->reference, spec, i, &workload->pageable[i]);
    for (int i = 0; status == CAMSIEVE_OK && engines->pinned && i < workload->rotation; i++)
        status = make_noise(engines->pinned, spec, i, &workload->pinned[i]);
    return status;
}

camsieve_status workload_expect(struct workload *workload, const struct bench_engines *engines)
{
    const struct workload_spec *spec = &workload->spec;
    frames_release(workload->expected, MAX_WORKLOAD_OUTPUTS);
    return camsieve_run(engines->reference, spec->chain, workload->pageable[0], spec->outputs,
                        spec->output_count, workload->expected);
}

void workload_free(struct workload *workload)
{
    frames_release(workload->pageable, MAX_ROTATION);
    frames_release(workload->pinned, MAX_ROTATION);
    frames_release(workload->expected, MAX_WORKLOAD_OUTPUTS);
}
