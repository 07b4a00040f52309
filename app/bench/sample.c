#include "bench/sample.h"

#include "base/clock.h"
#include "base/message.h"
#include "source/file/demux.h"
#include "source/file/file.h"
#include "source/registry/registry.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/timerfd.h>
#include <unistd.h>

#define READING_NS (2 * NS_PER_S)

enum { PATIENCE_S = 10, BUSY_PERCENT = 90 };

struct tally {
    int frames, dropped;
    int64_t start_ns, first_ns, last_ns; /* before the first read; after the first and last frame */
    int64_t since_arrival_ns;            /* summed over the frames */
};

static double mean_ms(int64_t total_ns, int count)
{
    return (double)MAX(total_ns, 0) / NS_PER_MS / count;
}

static void keep(struct sample *sample, camsieve_frame *frame)
{
    if (!sample->kept_count || sample->kept_count < rotation_for(sample->kept, 1))
        sample->kept[sample->kept_count++] = frame;
    else
        camsieve_frame_release(frame);
}

static bool read_frames(struct source *source, struct sample *sample, struct tally *tally)
{
    *tally = (struct tally){.start_ns = clock_now_ns()};
    while (tally->frames < 2 || clock_now_ns() - tally->first_ns < READING_NS) {
        struct timed_frame timed;
        enum source_event event = source_read(source, &timed);
        if (event == SOURCE_END || event == SOURCE_FAILED)
            return event == SOURCE_END;
        tally->dropped += event == SOURCE_DROPPED && tally->frames;
        if (event != SOURCE_FRAME)
            continue;
        tally->last_ns = clock_now_ns();
        if (!tally->frames++)
            tally->first_ns = tally->last_ns;
        tally->since_arrival_ns += tally->last_ns - timed.arrival_ns;
        keep(sample, timed.frame);
    }
    return true;
}

/* A file's source hands out decoded frames only. Reading its packets again, with no decoder, tells
 * how much of that was capture. */
static int64_t time_packets_ns(const char *path, int count)
{
    struct demux demux = {0};
    struct fault fault;
    AVPacket *packet = av_packet_alloc();
    bool is_open = packet && demux_open(&demux, path, &fault);
    int64_t start_ns = clock_now_ns();
    for (int i = 0; is_open && i < count && demux_read(&demux, packet, &fault) != DEMUX_END; i++)
        av_packet_unref(packet);
    int64_t took_ns = clock_now_ns() - start_ns;
    demux_close(&demux);
    av_packet_free(&packet);
    return took_ns;
}

/* A camera's capture costs the time from one frame to the next. If decoding fills that time, then
 * it has held the camera up, and the nominal rate is all that is known. */
static void divide_live(struct sample *sample, const struct tally *tally, struct rate rate)
{
    sample->decoding_ms = mean_ms(tally->since_arrival_ns, tally->frames);
    sample->capture_ms = 1000.0 * rate.seconds / rate.frames;
    if (tally->frames < 2)
        return;
    double interval_ms =
        mean_ms(tally->last_ns - tally->first_ns, tally->frames - 1 + tally->dropped);
    if (100 * sample->decoding_ms < BUSY_PERCENT * interval_ms)
        sample->capture_ms = interval_ms;
}

static void divide_stored(struct sample *sample, const struct tally *tally, const char *container)
{
    int64_t total_ns = tally->last_ns - tally->start_ns;
    int64_t capture_ns =
        container ? time_packets_ns(container, tally->frames) : total_ns - tally->since_arrival_ns;
    sample->capture_ms = mean_ms(capture_ns, tally->frames);
    sample->decoding_ms = mean_ms(total_ns - capture_ns, tally->frames);
}

static bool read_source(struct sample *sample, const struct source_config *config)
{
    struct source *source;
    struct tally tally;
    bool ok = source_open(config, &source) == STATUS_OK && read_frames(source, sample, &tally);
    if (ok && !tally.frames) {
        message("%s gave no frame within %d seconds; see whether it plays without --bench",
                config->input ? config->input : "the demo", PATIENCE_S);
        ok = false;
    }
    if (ok) {
        sample->frame_count = tally.frames;
        if (source->kind == SOURCE_LIVE)
            divide_live(sample, &tally, source->rate);
        else
            divide_stored(sample, &tally, source->driver == &file_source ? config->input : NULL);
    }
    source_close(source);
    return ok;
}

bool sample_take(struct sample *sample, struct source_config config)
{
    *sample = (struct sample){0};
    struct itimerspec patience = {.it_value.tv_sec = PATIENCE_S};
    config.stop_fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
    bool ok = config.stop_fd >= 0 && timerfd_settime(config.stop_fd, 0, &patience, NULL) == 0;
    if (!ok)
        message("cannot start the benchmark: %s", strerror(errno));
    ok = ok && read_source(sample, &config);
    if (config.stop_fd >= 0)
        close(config.stop_fd);
    return ok;
}
