/* The whole program against whole programs. They take turns, and each keeps its best run. */
#include "child.h"
#include "clips.h"

#include <unistd.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define DISCARD "/dev/null"

enum { CLIP_FRAMES = 600, CPU_ROUNDS = 3, GPU_ROUNDS = 2 };

static struct clip clip_named(const struct suite *suite, const char *path)
{
    return (struct clip){path, 1920 / suite->shrink, 1080 / suite->shrink,
                         CLIP_FRAMES / suite->shrink};
}

/* Start from a figure of zeros. */
static void keep_best(struct figure *best_ms, const struct outcome *outcome, double seconds,
                      const struct clip *clip)
{
    double frame_ms = 1000 * seconds / clip->frames;
    if (outcome->skipped)
        best_ms->skipped = outcome->skipped;
    else if (best_ms->value == 0 || frame_ms < best_ms->value)
        best_ms->value = frame_ms;
}

static struct outcome convert(struct suite *suite, const struct clip *clip, const char *output,
                              const char *const words[])
{
    struct outcome outcome = child_run(suite, output, words);
    if (!outcome.skipped && outcome.frames_out != clip->frames)
        outcome.skipped = results_fault(suite, "FAILED: %s filtered %.0f of %d frames", words[0],
                                        outcome.frames_out, clip->frames);
    return outcome;
}

static void record_pair(struct suite *suite, struct check check)
{
    results_add(suite, check.where, "camsieve", check.ours);
    results_add(suite, check.where, check.against, check.theirs);
    results_check(suite, check);
}

/* ---- Against FFmpeg ---- */

/* Fill in both CPU times and record the check. `output` is a file's name, or "-" for standard
 * output, and `muxer` is FFmpeg's name for its format. */
static void compare_with_ffmpeg(struct suite *suite, const struct clip *clip, const char *output,
                                const char *muxer, struct check check)
{
    for (int round = 0; round < CPU_ROUNDS; round++) {
        struct outcome ours = convert(suite, clip, DISCARD,
                                      WORDS("./camsieve", "-b", "cpu", "--threads", "1", clip->path,
                                            "-y", "-o", output, "--stats", STATS_FILE));
        struct outcome theirs =
            child_run(suite, DISCARD,
                      WORDS("ffmpeg", "-v", "error", "-xerror", "-threads", "1", "-filter_threads",
                            "1", "-i", clip->path, "-vf", "format=gray,avgblur=1,sobel", "-threads",
                            "1", "-f", muxer, "-y", output));
        keep_best(&check.ours, &ours, ours.cpu_s, clip);
        keep_best(&check.theirs, &theirs, theirs.cpu_s, clip);
    }
    record_pair(suite, check);
    unlink(clip->path);
}

static void compare_video(struct suite *suite, const struct clip *clip, const char *where,
                          double speedup)
{
    compare_with_ffmpeg(
        suite, clip, "-", "yuv4mpegpipe",
        (struct check){where, "FFmpeg", .measure = SPEED_AT_LEAST, .target = speedup});
}

/* With so few pixels, nearly all of the time goes to starting and ending the program. */
static void compare_start(struct suite *suite)
{
    const struct clip png = {"tiny.png", 8, 8, 1};
    struct check check = {"Whole process, CPU time, 8x8 PNG to PNG", "FFmpeg",
                          .measure = TIME_AT_MOST, .target = 1};
    struct outcome made = child_run(suite, DISCARD,
                                    WORDS("ffmpeg", "-v", "error", "-f", "lavfi", "-i",
                                          "testsrc=size=8x8", "-frames:v", "1", png.path));
    check.ours.skipped = check.theirs.skipped = made.skipped;
    if (made.skipped)
        record_pair(suite, check);
    else
        compare_with_ffmpeg(suite, &png, "result.png", "image2", check);
}

void part_process(struct suite *suite)
{
    struct clip mjpeg = clip_named(suite, "clip.avi"), grey = clip_named(suite, "clip.y4m");
    clip_write_mjpeg(&mjpeg);
    compare_video(suite, &mjpeg, "Whole process, CPU time, from MJPEG", 3.5);
    clip_write_grey_y4m(&grey);
    compare_video(suite, &grey, "Whole process, CPU time, from grey Y4M", 8);
    compare_start(suite);
    results_note(suite, "FFmpeg (format=gray,avgblur=1,sobel): it has its own JPEG decoder, and "
                        "fills the border from neighbouring pixels. Its output is not compared");
}

/* ---- Against the textbook program ---- */

static int cuda_note(struct suite *suite)
{
    return suite->engines.pinned ? 0 : results_note(suite, "%s", suite->engines.cuda_problem);
}

void part_gpu_process(struct suite *suite)
{
    struct figure start = {.skipped = cuda_note(suite)};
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
        clip_write_mjpeg(&clip);
    for (int round = 0; !start.skipped && round < GPU_ROUNDS; round++) {
        struct outcome ours = convert(
            suite, &clip, DISCARD,
            WORDS("./camsieve", "-b", "cuda", "--headless", clip.path, "--stats", STATS_FILE));
        struct outcome theirs = convert(suite, &clip, STATS_FILE, WORDS("./textbook", clip.path));
        keep_best(&rate.ours, &ours, ours.seconds, &clip);
        keep_best(&rate.theirs, &theirs, theirs.seconds, &clip);
        keep_best(&whole.ours, &ours, ours.wall_s, &clip);
        keep_best(&whole.theirs, &theirs, theirs.wall_s, &clip);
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
    return child_watch(suite,
                       WORDS("./camsieve", "-b", suite->engines.pinned ? "cuda" : "cpu", "--demo",
                             "-s", size, "-r", fps, "-n", count, view, "--stats", STATS_FILE));
}

static void check_1080p60(struct suite *suite, int screen_note)
{
    enum { FRAMES = 360 };
    struct outcome run = {.skipped = screen_note};
    if (!screen_note)
        run = play_demo(suite, "--view=windows", "60", FRAMES);
    bool is_cuda = suite->engines.pinned; /* the targets are for a machine with a GPU */
    const char *where =
        is_cuda ? "Live 1080p60, four windows, CUDA" : "Live 1080p60, four windows, CPU";
    const struct {
        const char *what;
        double value, at_most;
    } rows[] = {
        {"frames not filtered", run.frames_in - run.frames_out, 0},
        {"frames not shown", run.frames_in - run.frames_shown, 0},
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
    int screen_note = screen_start(suite, &server);
    /* This goes first, and so takes the cold start of the window toolkit. */
    check_cpu_use(suite, "Live 1080p30, four windows", "--view=windows", screen_note);
    check_1080p60(suite, screen_note);
    screen_stop(server);
    check_cpu_use(suite, "Live 1080p30, no windows", "--headless", 0);
}
