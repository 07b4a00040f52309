#include "bench/workload.h"

#include "bench/noise.h"

#include <string.h>
#include <sys/param.h>

#define ROTATION_BYTES ((size_t)128 << 20)

static size_t plane_bytes(const camsieve_frame *frame, int plane)
{
    if (camsieve_frame_format(frame) == CAMSIEVE_FORMAT_JPEG) /* it may keep its decoded pixels */
        return 3 * (size_t)camsieve_frame_width(frame) * (size_t)camsieve_frame_height(frame);
    int rows =
        camsieve_format_rows(camsieve_frame_format(frame), plane, camsieve_frame_height(frame));
    return camsieve_frame_stride(frame, plane) * (size_t)rows;
}

static int rotation_for_bytes(size_t bytes)
{
    return (int)MAX(2, MIN(ROTATION_BYTES / bytes, MAX_ROTATION));
}

int rotation_for(camsieve_frame *const frames[], int count)
{
    size_t bytes = 1;
    for (int i = 0; i < count; i++)
        for (int plane = 0; camsieve_frame_plane(frames[i], plane); plane++)
            bytes += plane_bytes(frames[i], plane);
    return rotation_for_bytes(bytes);
}

void frames_release(camsieve_frame *frames[], int count)
{
    for (int i = count - 1; i >= 0; i--) {
        camsieve_frame_release(frames[i]);
        frames[i] = NULL;
    }
}

camsieve_target workload_output(int stage, camsieve_format format)
{
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.stage = stage;
    target.format = format;
    return target;
}

/* The rows of a pool's frame are whole words long. */
static camsieve_status make_noise(camsieve_engine *engine, const struct workload_spec *spec,
                                  int seed, camsieve_frame **frame)
{
    camsieve_status status =
        camsieve_frame_acquire(engine, spec->format, spec->width, spec->height, frame);
    uint64_t state = noise_start(seed);
    for (int plane = 0; status == CAMSIEVE_OK && camsieve_frame_plane(*frame, plane); plane++) {
        uint8_t *pixels = camsieve_frame_plane(*frame, plane);
        for (size_t at = 0, end = plane_bytes(*frame, plane); at < end; at += sizeof state) {
            uint64_t word = noise_next(&state);
            memcpy(pixels + at, &word, sizeof word);
        }
    }
    return status;
}

static camsieve_status make_noise_frames(struct workload *workload,
                                         const struct bench_engines *engines)
{
    const struct workload_spec *spec = &workload->spec;
    camsieve_engine *cpu = engines->reference.engine, *cuda = engines->pinned.engine;
    camsieve_status status = make_noise(cpu, spec, 0, &workload->pageable[0]);
    if (status != CAMSIEVE_OK)
        return status;
    workload->rotation = rotation_for(workload->pageable, 1);
    for (int i = 1; status == CAMSIEVE_OK && i < workload->rotation; i++)
        status = make_noise(cpu, spec, i, &workload->pageable[i]);
    for (int i = 0; status == CAMSIEVE_OK && cuda && i < workload->rotation; i++)
        status = make_noise(cuda, spec, i, &workload->pinned[i]);
    return status;
}

/* Large frames take long to draw and compress, so there are as few as of their BGR pixels. */
static bool make_jpegs(struct workload *workload)
{
    const struct workload_spec *spec = &workload->spec;
    workload->rotation = rotation_for_bytes(3 * (size_t)spec->width * (size_t)spec->height);
    struct jpeg_style style = CALL_FRAME_STYLE;
    style.has_restarts = spec->has_restarts;
    return demo_jpegs_make(workload->jpegs, workload->rotation, spec->width, spec->height, style);
}

camsieve_status workload_create(struct workload *workload, const struct bench_engines *engines,
                                const struct workload_spec *spec)
{
    *workload = (struct workload){.spec = *spec};
    if (spec->format != CAMSIEVE_FORMAT_JPEG)
        return make_noise_frames(workload, engines);
    return make_jpegs(workload) ? CAMSIEVE_OK : CAMSIEVE_ERROR_MEMORY;
}

camsieve_status workload_input(const struct workload *workload, camsieve_engine *engine,
                               bool is_pinned, unsigned index, camsieve_frame **input)
{
    index %= (unsigned)workload->rotation;
    const struct coded_frame *jpeg = &workload->jpegs[index];
    if (jpeg->bytes)
        return camsieve_frame_from_jpeg(engine, jpeg->bytes, jpeg->size, input);
    *input = camsieve_frame_retain((is_pinned ? workload->pinned : workload->pageable)[index]);
    return CAMSIEVE_OK;
}

size_t workload_jpeg_bytes(const struct workload *workload)
{
    size_t bytes = 0;
    for (int i = 0; i < workload->rotation; i++)
        bytes += workload->jpegs[i].size;
    return bytes / (size_t)workload->rotation;
}

camsieve_status workload_expect(struct workload *workload, const struct bench_engines *engines)
{
    const struct workload_spec *spec = &workload->spec;
    camsieve_status status = CAMSIEVE_OK;
    bench_engine_restart(engines->reference);
    for (int index = 1; status == CAMSIEVE_OK && index >= 0; index--) {
        frames_release(workload->expected, MAX_WORKLOAD_OUTPUTS);
        camsieve_frame *input = NULL;
        status = workload_input(workload, engines->reference.engine, false, index, &input);
        if (status == CAMSIEVE_OK)
            status = bench_engine_run(engines->reference, spec->chain, input, spec->outputs,
                                      spec->output_count, workload->expected);
        camsieve_frame_release(input);
    }
    return status;
}

const char *workload_problem(camsieve_status status)
{
    return status == CAMSIEVE_ERROR_MEMORY ? camsieve_status_text(status) : camsieve_last_error();
}

void workload_free(struct workload *workload)
{
    coded_frames_free(workload->jpegs, MAX_ROTATION);
    frames_release(workload->pageable, MAX_ROTATION);
    frames_release(workload->pinned, MAX_ROTATION);
    frames_release(workload->expected, MAX_WORKLOAD_OUTPUTS);
}
