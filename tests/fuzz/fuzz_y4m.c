/* Whole Y4M streams, through the driver: it ends, time never goes back, and no frame leaks. */
#include "fuzz.h"

#include "source/y4m/y4m.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static void read_to_end(struct source *source, size_t size)
{
    assert(source->rate.frames > 0 && source->rate.seconds > 0 && source->duration_ns >= 0);
    int64_t time_ns = 0;
    struct timed_frame timed;
    enum source_event event;
    while ((event = y4m_source.read(source, &timed)) == SOURCE_FRAME) {
        assert(timed.time_ns >= time_ns);
        assert((size_t)camsieve_frame_width(timed.frame) * camsieve_frame_height(timed.frame) <
               size);
        time_ns = timed.time_ns;
        camsieve_frame_release(timed.frame);
    }
    assert(event == SOURCE_END || event == SOURCE_FAILED);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[64];
    const int fd = memfd_create("y4m", 0);
    assert(write(fd, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", fd);

    struct source_config config = {.input = path, .stop_fd = -1};
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.threads = options.max_frames = 1;
    assert(camsieve_engine_create(&options, &config.engine) == CAMSIEVE_OK);
    struct source *source = NULL;
    y4m_source.open(&config, &source);
    if (source) {
        read_to_end(source, size);
        y4m_source.close(source);
    }
    camsieve_engine_destroy(config.engine);
    close(fd);
    return 0;
}
