#include "conversion.h"

enum { CLIP_FRAMES = 600, CLIP_FPS = 30, ROUNDS = 3 };

struct clip clip_named(const struct suite *suite, const char *path)
{
    return (struct clip){path, 1920 / suite->shrink, 1080 / suite->shrink,
                         CLIP_FRAMES / suite->shrink, CLIP_FPS};
}

struct outcome convert(struct suite *suite, int frames, const char *output,
                       const char *const words[])
{
    struct outcome outcome = child_run(suite, output, words);
    if (!outcome.skipped && outcome.frames_out != frames)
        outcome.skipped = results_fault(suite, "FAILED: %s filtered %.0f of %d frames", words[0],
                                        outcome.frames_out, frames);
    return outcome;
}

void keep_best(struct figure *best_ms, const struct outcome *outcome, double seconds, int frames)
{
    double frame_ms = 1000 * seconds / frames;
    if (outcome->skipped)
        best_ms->skipped = outcome->skipped;
    else if (best_ms->value == 0 || frame_ms < best_ms->value)
        best_ms->value = frame_ms;
}

void record_pair(struct suite *suite, struct check check)
{
    results_add(suite, check.where, "camsieve", check.ours);
    results_add(suite, check.where, check.against, check.theirs);
    results_check(suite, check);
}

void compare_with_ffmpeg(struct suite *suite, const struct clip *clip,
                         struct ffmpeg_contest contest, struct check check)
{
    for (int round = 0; round < ROUNDS; round++) {
        struct outcome ours =
            convert(suite, clip->frames, DISCARD,
                    WORDS("./camsieve", "-b", "cpu", "--threads", "1", clip->path, "-f",
                          contest.chain, "-y", "-o", contest.output, "--stats", STATS_FILE));
        struct outcome theirs =
            child_run(suite, DISCARD,
                      WORDS("ffmpeg", "-v", "error", "-xerror", "-threads", "1", "-filter_threads",
                            "1", "-i", clip->path, "-vf", contest.graph, "-threads", "1", "-f",
                            contest.muxer, "-y", contest.output));
        keep_best(&check.ours, &ours, ours.cpu_s, clip->frames);
        keep_best(&check.theirs, &theirs, theirs.cpu_s, clip->frames);
    }
    record_pair(suite, check);
}
