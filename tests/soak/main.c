/* The soak run: camsieve plays drawn people or the demo, with windows, under random keys. After
 * each round of keys it is brought back to the same state, where frames must flow and what it holds
 * is measured.
 *
 *     soak PROGRAM NEW_FOLDER SECONDS SEED WxH [INPUTS]
 *
 * INPUTS is a folder from make-inputs, of that size, and needs the person model. Without it the
 * demo plays, and the person filters' keys are left out.
 *
 * It needs xdotool, and a DISPLAY with nothing else on it, since keys go to whatever has the focus.
 * With CAMSIEVE_TEST_NEED_GPU=1 it fails where CUDA does not work. The folder keeps the program's
 * messages and statistics, the samples, and any file that does not play.
 */
#include "soak/keys.h"
#include "soak/screen.h"
#include "soak/verdict.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct soak {
    long seconds, seed;
    const char *size;
    Display *display;
    struct program program;
    struct keys keys;
    bool has_cuda;
    double start_s;
    long frames_seen;
    struct usage *samples;
    int sample_count;
    FILE *sample_file;
};

/* ---- The run ---- */

static bool see_frames(struct soak *soak)
{
    soak->frames_seen += FRAMES_TO_SEE;
    return screen_await_frames(soak->display, &soak->program);
}

static bool see_every_backend(struct soak *soak)
{
    if (!soak->has_cuda)
        return see_frames(soak);
    static const char *const backends[] = {BACKEND_CPU, BACKEND_COPY, BACKEND_ZERO_COPY};
    for (size_t i = 0; i < sizeof backends / sizeof *backends; i++)
        if (!keys_choose_backend(&soak->keys, backends[i]) || !see_frames(soak))
            return false;
    return true;
}

static void take_sample(struct soak *soak)
{
    struct usage usage = usage_measure(soak->program.pid, soak->has_cuda);
    usage.of[RESOURCE_WINDOWS] = screen_count_windows(soak->display);
    soak->samples = reallocarray(soak->samples, (size_t)soak->sample_count + 1, sizeof usage);
    if (!soak->samples)
        err(1, "reallocarray");
    soak->samples[soak->sample_count++] = usage;

    fprintf(soak->sample_file, "%.0f", now_s() - soak->start_s);
    for (int i = 0; i < RESOURCE_COUNT; i++)
        fprintf(soak->sample_file, "\t%ld", usage.of[i]);
    fputc('\n', soak->sample_file);
    fflush(soak->sample_file);
}

static bool run(struct soak *soak)
{
    if (!see_frames(soak))
        return false;
    soak->has_cuda = soak->program.answers[ANSWER_NO_CUDA] == 0;
    while (now_s() - soak->start_s < (double)soak->seconds || soak->sample_count < LEAST_SAMPLES) {
        if (!keys_play_round(&soak->keys) || !keys_undo(&soak->keys) ||
            (soak->keys.has_people && !keys_choose_call(&soak->keys)) || !see_every_backend(soak))
            return false;
        take_sample(soak);
    }
    return keys_quit(&soak->keys);
}

/* ---- The report ---- */

static bool report_trends(const struct soak *soak)
{
    bool ok = true;
    printf("%-14s %9s %9s %7s %7s\n", "", "early", "late", "ratio", "limit");
    for (int i = 0; i < RESOURCE_COUNT; i++) {
        struct trend trend = verdict_trend(soak->samples, soak->sample_count, i);
        if (trend.course == COURSE_NOT_MEASURED) {
            printf("%-14s not measured\n", trend.name);
            ok = ok && i == RESOURCE_GPU_MEMORY;
        } else {
            printf("%-14s %9ld %9ld %7.3f %7.3f  %s\n", trend.name, trend.early, trend.late,
                   trend.ratio, trend.limit, trend.course == COURSE_FLAT ? "flat" : "GROWS");
            ok = ok && trend.course == COURSE_FLAT;
        }
    }
    return ok;
}

static void report_work(const struct soak *soak)
{
    const struct program *program = &soak->program;
    printf("%.0f s, %d rounds, %ld keys: %ld changes of chain, %ld of view, %ld of back end\n",
           now_s() - soak->start_s, soak->sample_count, soak->keys.total,
           program->answers[ANSWER_CHAIN], program->answers[ANSWER_VIEW],
           program->answers[ANSWER_BACKEND]);
    printf("decoded %ld snapshots, and %ld recordings with %ld frames\n", program->snapshots,
           program->recordings, program->recorded_frames);
    if (soak->sample_count)
        printf("after each of those rounds frames flowed on the CPU%s\n",
               soak->has_cuda ? ", on CUDA by copy and on CUDA by zero-copy"
                              : "; CUDA does not work here, and was not tried");
}

static bool report_stats(const struct soak *soak)
{
    struct witness witness = {.backend = soak->has_cuda ? "cuda" : "cpu",
                              .chain = soak->program.chain,
                              .size = soak->size,
                              .seconds = now_s() - soak->start_s,
                              .source_fps = INPUT_FPS,
                              .frames_seen = soak->frames_seen,
                              .pauses = soak->program.answers[ANSWER_PAUSE] / 2};
    json_t *stats = json_load_file(STATS_NAME, 0, NULL);
    const char *problem = verdict_stats_problem(stats, &witness);
    if (!problem)
        printf("filtered %.0f frames and dropped %.0f\n",
               json_number_value(json_object_get(stats, "frames_out")),
               json_number_value(json_object_get(stats, "dropped")));
    json_decref(stats);
    return !problem || fault("%s: %s", STATS_NAME, problem);
}

/* ---- Setting up ---- */

static long parse_count(const char *name, const char *text)
{
    char *end;
    long value = strtol(text, &end, 10);
    if (end == text || *end || value < 0 || value > INT_MAX)
        errx(2, "%s is '%s', but must be a whole number from 0 to %d", name, text, INT_MAX);
    return value;
}

static void enter_folder(struct soak *soak, const char *folder)
{
    if (mkdir(folder, 0777) != 0 || chdir(folder) != 0 ||
        !(soak->sample_file = fopen("samples.tsv", "we")))
        err(2, "cannot make the folder %s", folder);
    fputs("seconds", soak->sample_file);
    for (int i = 0; i < RESOURCE_COUNT; i++)
        fprintf(soak->sample_file, "\t%s", verdict_trend(NULL, 0, i).name);
    fputc('\n', soak->sample_file);
}

int main(int argc, char **argv)
{
    if (argc != 6 && argc != 7)
        errx(2, "usage: soak PROGRAM NEW_FOLDER SECONDS SEED WxH [INPUTS]");
    static struct soak soak;
    soak.seconds = parse_count("SECONDS", argv[3]);
    soak.seed = parse_count("SEED", argv[4]);
    soak.size = argv[5];
    soak.keys = (struct keys){&soak.program, .has_people = argc == 7,
                              .random = {0, soak.seed & 0xffff, soak.seed >> 16}};
    char path[PATH_MAX], inputs[PATH_MAX];
    if (!realpath(argv[1], path))
        err(2, "%s", argv[1]);
    if (soak.keys.has_people && !realpath(argv[6], inputs))
        err(2, "%s", argv[6]);
    if (!(soak.display = XOpenDisplay(NULL)))
        errx(2, "cannot open the display '%s'; start an Xvfb for this run", XDisplayName(NULL));
    enter_folder(&soak, argv[2]);

    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("soak: %ld s of %s at %s with seed %ld, in %s\n", soak.seconds,
           soak.keys.has_people ? "drawn people" : "the demo", soak.size, soak.seed, argv[2]);
    const char *needs_gpu = getenv("CAMSIEVE_TEST_NEED_GPU");
    soak.start_s = now_s();
    program_start(&soak.program, path, soak.size, soak.keys.has_people ? inputs : NULL,
                  needs_gpu && strcmp(needs_gpu, "1") == 0);
    bool ok = run(&soak) && report_stats(&soak) &&
              (rmdir(SAVE_DIR) == 0 || fault("%s holds a file that was not announced", SAVE_DIR));
    report_work(&soak);
    ok = report_trends(&soak) && ok;
    printf("soak: %s with seed %ld\n", ok ? "passed" : "FAILED", soak.seed);
    return ok ? 0 : 1;
}
