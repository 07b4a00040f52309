/* Runs the pipeline on a pretend camera, with a filter that takes ten of the camera's frames.
 * As each filtering begins, it prints how many frames the camera has begun since that one.
 *
 *     slow-consumer DEVICE COUNT_FILE FRAMES
 *
 * COUNT_FILE is that of usb-camera -c, and the luma of frame N, from 0, is N modulo 256.
 */
#include "base/clock.h"
#include "base/wait.h"
#include "pipeline/lifecycle.h"
#include "source/registry/registry.h"

#include <err.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SLOWDOWN = 10 };

static int count_fd;

static uint32_t frames_begun(void)
{
    uint32_t count;
    if (pread(count_fd, &count, sizeof count, 0) != sizeof count)
        errx(1, "the camera keeps no count");
    return count;
}

/* The input may be a JPEG, so it takes a run to see it. */
static uint8_t first_luma(camsieve_stream *stream, camsieve_chain *chain, camsieve_frame *input,
                          int64_t time_ns)
{
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.stage = 0;
    target.format = CAMSIEVE_FORMAT_YUV422;
    target.matrix = camsieve_frame_matrix(input);
    target.range = camsieve_frame_range(input);
    camsieve_frame *result;
    if (camsieve_stream_run(stream, chain, input, time_ns, &target, 1, &result))
        errx(1, "%s", camsieve_last_error());
    const uint8_t luma = *camsieve_frame_plane(result, 0);
    camsieve_frame_release(result);
    return luma;
}

static camsieve_status run_slowly(camsieve_stream *stream, camsieve_chain *chain,
                                  camsieve_frame *input, int64_t time_ns,
                                  const camsieve_target targets[], int count,
                                  camsieve_frame *results[])
{
    const uint32_t begun = frames_begun();
    printf("%d\n", (uint8_t)(begun - 1 - first_luma(stream, chain, input, time_ns)));
    while (frames_begun() < begun + SLOWDOWN)
        wait_until_ns(-1, clock_now_ns() + 10 * NS_PER_MS);
    return camsieve_stream_run(stream, chain, input, time_ns, targets, count, results);
}

int main(int argc, char **argv)
{
    if (argc != 4 || (count_fd = open(argv[2], O_RDONLY)) < 0)
        errx(2, "usage: slow-consumer DEVICE COUNT_FILE FRAMES");
    struct stop stop;
    struct pipeline_config config = {
        .run_stream = run_slowly,
        .stop = &stop,
        .settings = {.backend = CAMSIEVE_BACKEND_CPU, .block_width = 16, .block_height = 16},
        .frame_limit = atoi(argv[3]),
        .threads = 2,
    };
    if (!stop_open(&stop) || camsieve_engine_create(NULL, &config.engine) ||
        camsieve_chain_parse("grey", &config.settings.chain, NULL))
        errx(1, "cannot set up");
    const struct source_config source = {config.engine, argv[1], .threads = 2, .stop_fd = stop.fd};
    source_open(&source, &config.source);
    struct pipeline *pipeline = config.source ? pipeline_start(&config) : NULL;
    if (!pipeline)
        return 1;

    double most_apart = 0; /* the windows show the camera's rate beside the filter's */
    while (wait_until_ns(stop.fd, clock_now_ns() + 100 * NS_PER_MS)) {
        const struct pipeline_status status = pipeline_status(pipeline);
        most_apart = fmax(most_apart, status.source_fps - status.filter_fps);
    }
    printf("rates %s\n", most_apart > 1 ? "apart" : "alike");
    const bool ok = pipeline_finish(pipeline);
    printf("dropped %d\n", (int)pipeline_summary(pipeline).dropped);
    pipeline_destroy(pipeline);
    source_close(config.source);
    camsieve_chain_release(config.settings.chain);
    camsieve_engine_destroy(config.engine);
    stop_close(&stop);
    return !ok;
}
