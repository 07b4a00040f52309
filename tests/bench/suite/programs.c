/* The whole program against whole programs. They take turns, and each keeps its best run. */
#include "conversion.h"

#include <unistd.h>

#define SHARP_STYLE ((struct jpeg_style){.quality = 75, .softness = 1})
#define DEFAULT_GRAPH "format=gray,avgblur=1,sobel"

enum { GPU_ROUNDS = 2 };

/* ---- Against FFmpeg ---- */

static void compare_video(struct suite *suite, const struct clip *clip, const char *where,
                          double speedup)
{
    compare_with_ffmpeg(
        suite, clip, (struct ffmpeg_contest){DEFAULT_CHAIN, "-", DEFAULT_GRAPH, "yuv4mpegpipe"},
        (struct check){where, "FFmpeg", .measure = SPEED_AT_LEAST, .target = speedup});
    unlink(clip->path);
}

/* With so few pixels, nearly all of the time goes to starting and ending the program. */
static void compare_start(struct suite *suite)
{
    const struct clip png = {"tiny.png", 8, 8, .frames = 1};
    struct check check = {"Whole process, CPU time, 8x8 PNG to PNG", "FFmpeg",
                          .measure = TIME_AT_MOST, .target = 1};
    struct outcome made = child_run(suite, DISCARD,
                                    WORDS("ffmpeg", "-v", "error", "-f", "lavfi", "-i",
                                          "testsrc=size=8x8", "-frames:v", "1", png.path));
    check.ours.skipped = check.theirs.skipped = made.skipped;
    if (made.skipped)
        record_pair(suite, check);
    else
        compare_with_ffmpeg(
            suite, &png,
            (struct ffmpeg_contest){DEFAULT_CHAIN, "result.png", DEFAULT_GRAPH, "image2"}, check);
}

void part_process(struct suite *suite)
{
    struct clip mjpeg = clip_named(suite, "clip.avi"), grey = clip_named(suite, "clip.y4m");
    clip_write_mjpeg(&mjpeg, SHARP_STYLE);
    compare_video(suite, &mjpeg, "Whole process, CPU time, from MJPEG", 3.5);
    clip_write_grey_y4m(&grey);
    compare_video(suite, &grey, "Whole process, CPU time, from grey Y4M", 8);
    compare_start(suite);
    results_note(suite, "FFmpeg (" DEFAULT_GRAPH "): it has its own JPEG decoder, and "
                        "fills the border from neighbouring pixels. Its output is not compared");
}

/* ---- Against the textbook program ---- */

void part_gpu_process(struct suite *suite)
{
    struct figure start = {.skipped = results_cuda_note(suite)};
    struct check rate = {"Whole process on CUDA, from MJPEG, first frame to last",
                         "the textbook program",
                         start,
                         start,
                         SPEED_AT_LEAST,
                         8};
    struct check whole = rate;
    whole.where = "Whole process on CUDA, from MJPEG, start-up included";
    whole.target = NO_TARGET;

    struct clip clip = clip_named(suite, "clip.avi");
    if (!start.skipped)
        clip_write_mjpeg(&clip, SHARP_STYLE);
    for (int round = 0; !start.skipped && round < GPU_ROUNDS; round++) {
        struct outcome ours = convert(
            suite, clip.frames, DISCARD,
            WORDS("./camsieve", "-b", "cuda", "--headless", clip.path, "--stats", STATS_FILE));
        struct outcome theirs =
            convert(suite, clip.frames, STATS_FILE, WORDS("./textbook", clip.path));
        keep_best(&rate.ours, &ours, ours.seconds, clip.frames);
        keep_best(&rate.theirs, &theirs, theirs.seconds, clip.frames);
        keep_best(&whole.ours, &ours, ours.wall_s, clip.frames);
        keep_best(&whole.theirs, &theirs, theirs.wall_s, clip.frames);
    }
    record_pair(suite, rate);
    record_pair(suite, whole);
}

/* ---- Live ---- */

static struct outcome play_demo(struct suite *suite, const char *view, const char *fps, int frames)
{
    char size[24], count[16];
    snprintf(size, sizeof size, "%dx%d", 1920 / suite->shrink, 1080 / suite->shrink);
    snprintf(count, sizeof count, "%d", frames);
    return child_watch(suite, WORDS("./camsieve", "-b",
                                    suite->engines.pinned.engine ? "cuda" : "cpu", "--demo", "-s",
                                    size, "-r", fps, "-n", count, view, "--stats", STATS_FILE));
}

static void check_1080p60(struct suite *suite, int screen_note)
{
    enum { FRAMES = 360 };
    struct outcome run = {.skipped = screen_note};
    if (!screen_note)
        run = play_demo(suite, "--view=windows", "60", FRAMES);
    bool is_cuda = suite->engines.pinned.engine; /* the targets are for a machine with a GPU */
    const char *where =
        is_cuda ? "Live 1080p60, four windows, CUDA" : "Live 1080p60, four windows, CPU";
    const struct {
        const char *what;
        double value, at_most;
    } rows[] = {
        {"frames not filtered", run.frames_in - run.frames_out, 0},
        {"frames not shown", run.frames_not_shown, 0},
        {"p99 latency, ms", run.latency_p99_ms, 2},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        results_check(suite, (struct check){where,
                                            rows[i].what,
                                            {rows[i].value, run.skipped},
                                            .measure = VALUE_AT_MOST,
                                            is_cuda ? rows[i].at_most : NO_TARGET});
}

static void check_cpu_use(struct suite *suite, const char *where, const char *view, int skipped)
{
    struct outcome run = {.skipped = skipped};
    if (!skipped)
        run = play_demo(suite, view, "30", 30 * STEADY_SECONDS);
    struct figure percent = {run.steady_cpu_pct, run.skipped};
    results_check(suite, (struct check){where, "percent of one core, the demo's drawing included",
                                        percent, .measure = VALUE_AT_MOST, NO_TARGET});
}

void part_live(struct suite *suite)
{
    pid_t server;
    int screen_note = screen_start(suite, "1920x1080", &server);
    /* This goes first, and so takes the cold start of the window toolkit. */
    check_cpu_use(suite, "Live 1080p30, four windows", "--view=windows", screen_note);
    check_1080p60(suite, screen_note);
    screen_stop(server);
    check_cpu_use(suite, "Live 1080p30, no windows", "--headless", 0);
}
