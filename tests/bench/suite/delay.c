/* The change is found in the pixels: camsieve's own reply only tells when to stop looking. */
#include "delay.h"

#include "base/clock.h"
#include "base/wait.h"
#include "live_run.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TRIALS = 12,
    GRID = 8,
    MAX_FRAMES = 300, /* from a command to its reply */
    FRAMES_AFTER_REPLY = 4,
    MIN_CHANGE = 3, /* levels; the demo's own movement makes less than 1 in that time */
    PIPE_BYTES = 1 << 20,
};

struct video {
    FILE *pipe;
    int width, height;
    size_t frame_size;
    uint8_t *pixels;
};

/* A frame, as the mean luma of a few blocks. */
struct summary {
    double means[GRID * GRID];
    int64_t arrival_ns;
};

static bool read_header(struct video *video)
{
    char line[256];
    if (!fgets(line, sizeof line, video->pipe) || !strstr(line, " C420") ||
        sscanf(line, "YUV4MPEG2 W%d H%d", &video->width, &video->height) != 2)
        return false;
    video->frame_size = (size_t)video->width * (size_t)video->height * 3 / 2;
    return (video->pixels = calloc(1, video->frame_size)) != NULL;
}

static void add_means(const struct video *video, struct summary *summary)
{
    enum { SIDE = 16, SAMPLES = GRID * SIDE }; /* along a block, and along the frame */
    for (int y = 0; y < SAMPLES; y++) {
        for (int x = 0; x < SAMPLES; x++) {
            int at = y * video->height / SAMPLES * video->width + x * video->width / SAMPLES;
            summary->means[y / SIDE * GRID + x / SIDE] += video->pixels[at] / (double)(SIDE * SIDE);
        }
    }
}

static bool read_frame(struct live_run *run, struct video *video, struct summary *summary)
{
    char line[16];
    bool is_read = !run->skipped && video->pixels && fgets(line, sizeof line, video->pipe) &&
                   fread(video->pixels, video->frame_size, 1, video->pipe) == 1;
    *summary = (struct summary){.arrival_ns = clock_now_ns()};
    if (is_read)
        add_means(video, summary);
    else if (!run->skipped)
        run->skipped = results_fault(run->suite, "FAILED: camsieve's Y4M output has ended");
    return is_read;
}

static double distance(const struct summary *a, const struct summary *b)
{
    double sum = 0;
    for (int i = 0; i < GRID * GRID; i++)
        sum += fabs(a->means[i] - b->means[i]);
    return sum / (GRID * GRID);
}

static bool has_replied(const struct live_run *run)
{
    return poll(&(struct pollfd){fileno(run->socket), POLLIN, 0}, 1, 0) == 1;
}

/* The command goes out `phase` of a frame's time after a frame has come. */
static double delay_ms(struct live_run *run, struct video *video, const char *const words[],
                       double phase)
{
    static struct summary frames[MAX_FRAMES + FRAMES_AFTER_REPLY];
    if (!read_frame(run, video, &frames[0]))
        return 0;
    wait_until_ns(-1, frames[0].arrival_ns + (int64_t)(phase * NS_PER_S / LIVE_FPS));
    const int64_t sent_ns = clock_now_ns();
    live_run_send(run, words);
    int count = 1;
    while (count < MAX_FRAMES && !run->skipped && !has_replied(run))
        read_frame(run, video, &frames[count++]);
    for (int i = 0; i < FRAMES_AFTER_REPLY; i++)
        read_frame(run, video, &frames[count++]);
    live_run_await_reply(run, NULL);

    const struct summary *before = frames, *after = &frames[count - 1], *first = frames;
    if (!run->skipped && distance(before, after) < MIN_CHANGE)
        run->skipped = results_fault(run->suite, "FAILED: %s %s has not changed the picture",
                                     words[0], words[1]);
    while (first < after && distance(first, before) <= distance(first, after))
        first++;
    return (double)(first->arrival_ns - sent_ns) / NS_PER_MS;
}

/* A command and the one that undoes it take turns. */
struct pair {
    const char *where;
    const char *const *words[2];
    int skipped;
};

static void check_pair(struct live_run *run, struct video *video, const struct pair *pair)
{
    const int trials = pair->skipped ? 0 : TRIALS / run->suite->shrink;
    double longest_ms = 0;
    for (int i = 0; i < trials; i++)
        longest_ms = fmax(longest_ms, delay_ms(run, video, pair->words[i % 2], (double)i / trials));
    results_check(run->suite, (struct check){pair->where,
                                             "frames from sending to the output, at worst",
                                             {longest_ms * LIVE_FPS / 1000,
                                              pair->skipped ? pair->skipped : run->skipped},
                                             .measure = VALUE_AT_MOST,
                                             2});
}

void check_command_delays(struct suite *suite, int skipped)
{
    int ends[2];
    struct video video = {0};
    if (pipe2(ends, O_CLOEXEC) != 0 || !(video.pipe = fdopen(ends[0], "r")))
        die("cannot make a pipe: %s", strerror(errno));
    fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    struct live_run run = live_run_start(suite, skipped, ends[1],
                                         WORDS("--demo", "--headless", "-f", "none", "-o", "-"));
    close(ends[1]);
    if (!run.skipped && !read_header(&video))
        run.skipped = results_fault(suite, "FAILED: camsieve's output is no 4:2:0 Y4M");
    for (int i = 0; i < LIVE_FPS; i++)
        read_frame(&run, &video, &(struct summary){0});

    const struct pair pairs[] = {
        {"Live 1080p30, set black",
         .words = {WORDS("set", "black", "on"), WORDS("set", "black", "off")}},
        {"Live 1080p30, look noir", .words = {WORDS("look", "noir"), WORDS("look", "none")}},
        {"Live 1080p30, toggle mirror",
         .words = {WORDS("toggle", "mirror"), WORDS("toggle", "mirror")}},
        {"Live 1080p30, zoom", .words = {WORDS("zoom", "2"), WORDS("zoom", "0.5")}},
        {"Live 1080p30, set chain",
         .words = {WORDS("set", "chain", "studio,invert"), WORDS("set", "chain", "none")}},
        {"Live 1080p30, set background",
         .words = {WORDS("set", "background", "blue"), WORDS("set", "background", "off")},
         .skipped = results_model_note(suite)},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        check_pair(&run, &video, &pairs[i]);

    /* The run ends once its last frames have been read. */
    live_run_send(&run, WORDS("quit"));
    while (!run.skipped && fread(video.pixels, video.frame_size, 1, video.pipe) == 1)
        continue;
    fclose(video.pipe);
    free(video.pixels);
    live_run_await_end(&run);
}
