/* The whole path of a video call's frame: from a camera's JPEG, through `studio` or `call`, to the
 * outputs. */
#include "comparison.h"
#include "conversion.h"
#include "person.h"

#include <string.h>
#include <unistd.h>

#define STUDIO "studio"
#define CALL "call" /* which runs on frames of the drawn person */

/* ---- On one CPU thread ---- */

void part_call_cpu(struct suite *suite)
{
    struct clip clip = clip_named(suite, "call.avi");
    clip_write_mjpeg(&clip, CALL_FRAME_STYLE);
    compare_with_ffmpeg(suite, &clip, (struct ffmpeg_contest){STUDIO, "-", "null", "null"},
                        (struct check){"Whole process, CPU time, call frames, studio, to Y4M",
                                       "FFmpeg's decoding alone", .measure = TIME_AT_MOST,
                                       .target = 2.2});
    compare_with_ffmpeg(
        suite, &clip,
        (struct ffmpeg_contest){"gamma=1.15,contrast=1.08,saturation=1.1", "-",
                                "eq=gamma=1.15:contrast=1.08:saturation=1.1,format=yuv420p",
                                "yuv4mpegpipe"},
        (struct check){"Whole process, CPU time, call frames, colour correction, to Y4M",
                       "FFmpeg's eq", .measure = TIME_AT_MOST, .target = 0.85});
    unlink(clip.path);
}

/* ---- On CUDA, from buffer to buffer ---- */

static void check_frame_time(struct suite *suite, const char *where, const char *chain, int width,
                             int height, double at_most_ms)
{
    enum { ENTRY_MS = 500 };
    bool shows_person = strcmp(chain, CALL) == 0;
    struct check check = {where, "ms a frame", .measure = VALUE_AT_MOST, at_most_ms};
    if (shows_person && (check.ours.skipped = results_model_note(suite))) {
        results_check(suite, check);
        return;
    }
    struct workload workload;
    suite_workload_open(&workload, suite, CAMSIEVE_FORMAT_JPEG, width, height);
    if (shows_person)
        workload_show_person(&workload);
    suite_workload_set_chain(&workload, suite, chain, 1, CAMSIEVE_FORMAT_YUYV);
    struct comparison comparison = {.suite = suite, .name = where};
    const struct figure *frame_ms = comparison_add_engine(&comparison, &workload, ZERO_COPY);
    comparison_run(&comparison, ENTRY_MS);
    check.ours = *frame_ms;
    results_check(suite, check);
    suite_workload_close(&workload);
}

/* ---- On CUDA, the whole program ---- */

/* Without CUDA these rows are skipped, but --quick tries them out on the CPU. */
struct setup {
    bool is_cuda;
    int skipped;
    const char *chain;
};

static struct setup choose_setup(struct suite *suite)
{
    if (!suite->engines.pinned.engine && suite->shrink > 1)
        return (struct setup){.is_cuda = false, .chain = STUDIO};
    return (struct setup){true, results_cuda_note(suite), STUDIO};
}

/* `windows` is the option that opens them or not. */
static struct outcome send_to_y4m(struct suite *suite, struct setup setup, const struct clip *clip,
                                  const char *windows, int frames)
{
    char count[16];
    snprintf(count, sizeof count, "%d", frames);
    return convert(suite, frames, DISCARD,
                   WORDS("./camsieve", "-b", setup.is_cuda ? "cuda" : "cpu", clip->path, "--loop",
                         "-n", count, "-f", setup.chain, "-o", "-", "--view=single", windows,
                         "--stats", STATS_FILE));
}

/* Starting CUDA costs as much as hundreds of frames, so a short run's time is taken off a long
 * one's. */
static void check_cpu_time(struct suite *suite, struct setup setup, const struct clip *clip,
                           const char *windows, struct check check)
{
    int few = 120 / suite->shrink, many = 1320 / suite->shrink;
    struct outcome first = {.skipped = setup.skipped};
    if (!first.skipped)
        first = send_to_y4m(suite, setup, clip, windows, few);
    struct outcome second = {.skipped = first.skipped};
    if (!second.skipped)
        second = send_to_y4m(suite, setup, clip, windows, many);
    check.ours =
        (struct figure){1000 * (second.cpu_s - first.cpu_s) / (many - few), second.skipped};
    check.against = setup.is_cuda ? "ms of CPU time a frame, CUDA" : "ms of CPU time a frame, CPU";
    check.measure = VALUE_AT_MOST;
    results_check(suite, check);
}

/* The window fills a screen of the size that it is to have. */
static void check_cpu_times(struct suite *suite, struct setup setup)
{
    struct clip clip = clip_named(suite, "call.avi");
    clip.fps = 60; /* with a window, a file plays at its own rate */
    if (!setup.skipped)
        clip_write_mjpeg(&clip, CALL_FRAME_STYLE);
    check_cpu_time(suite, setup, &clip, "--headless",
                   (struct check){"Whole process, call frames, studio, to Y4M", .target = 1.5});
    pid_t server = 0;
    if (!setup.skipped)
        setup.skipped = screen_start(suite, "960x540", &server);
    check_cpu_time(suite, setup, &clip, "--fullscreen",
                   (struct check){"The same, and one 960x540 window", .target = 4});
    screen_stop(server);
    unlink(clip.path);
}

static void check_person_cpu_time(struct suite *suite, struct setup setup)
{
    struct clip clip = clip_named(suite, "person.avi");
    setup.chain = CALL;
    if (!setup.skipped)
        setup.skipped = results_model_note(suite);
    if (!setup.skipped)
        clip_write_person_mjpeg(&clip);
    check_cpu_time(
        suite, setup, &clip, "--headless",
        (struct check){"Whole process, 1080p MJPEG of a person, call, to Y4M", .target = 1.5});
    unlink(clip.path);
}

/* A file waits for a program that falls behind, where a camera would lose frames. So the rate is
 * checked too. */
static void check_4k60(struct suite *suite, struct setup setup)
{
    enum { FPS = 60, SECONDS = 30 };
    const struct clip clip = {"call-4k.avi", 3840 / suite->shrink, 2160 / suite->shrink, FPS / 2,
                              FPS};
    const int frames = FPS * SECONDS / suite->shrink;
    char count[16];
    snprintf(count, sizeof count, "%d", frames);

    pid_t server = 0;
    struct outcome run = {.skipped = setup.skipped};
    if (!run.skipped)
        run.skipped = screen_start(suite, "1920x1080", &server);
    if (!run.skipped) {
        clip_write_mjpeg(&clip, CALL_FRAME_STYLE);
        run =
            child_press_keys(suite,
                             WORDS("./camsieve", "-b", setup.is_cuda ? "cuda" : "cpu", clip.path,
                                   "--loop", "-n", count, "--view=windows", "--stats", STATS_FILE),
                             "234567891");
    }
    screen_stop(server);
    unlink(clip.path);

    const char *where =
        setup.is_cuda ? "4K60 MJPEG, four windows, CUDA" : "4K60 MJPEG, four windows, CPU";
    const struct {
        const char *what;
        double value;
        enum measure measure;
        double target;
    } rows[] = {
        {"changes of preset", run.chain_changes, VALUE_AT_LEAST, 20},
        {"frames a second", run.seconds > 0 ? run.frames_out / run.seconds : 0, VALUE_AT_LEAST,
         59.5},
        {"frames not filtered", run.frames_in - run.frames_out, VALUE_AT_MOST, 0},
        {"frames not shown", run.frames_not_shown, VALUE_AT_MOST, 0},
        {"p99 latency, ms", run.latency_p99_ms, VALUE_AT_MOST, 3},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        results_check(suite, (struct check){where,
                                            rows[i].what,
                                            {rows[i].value, run.skipped},
                                            .measure = rows[i].measure,
                                            rows[i].target});
}

void part_call_gpu(struct suite *suite)
{
    check_frame_time(suite, "CUDA, 1080p JPEG, studio, to YUYV", STUDIO, 1920, 1080, 0.5);
    check_frame_time(suite, "CUDA, 4K JPEG, studio, to YUYV", STUDIO, 3840, 2160, 1.3);
    check_frame_time(suite, "CUDA, 1080p JPEG of a person, call, to YUYV", CALL, 1920, 1080, 1);
    struct setup setup = choose_setup(suite);
    check_cpu_times(suite, setup);
    check_person_cpu_time(suite, setup);
    check_4k60(suite, setup);
}
