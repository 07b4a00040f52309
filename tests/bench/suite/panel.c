/* What the panel costs, open and closed, in a run on two cores that also carry the X server. */
#include "conversion.h"
#include "live_run.h"

enum { SETTLE_MS = 1500, WATCH_MS = 6000, LONG_RUN_MS = 15000 };

static struct figure watch_with_panel(struct live_run *run, const char *state)
{
    live_run_ask(run, WORDS("set", "panel", state), NULL);
    live_run_watch(run, SETTLE_MS);
    struct figure frame_ms = live_run_watch(run, WATCH_MS);
    live_run_ask(run, WORDS("get", "panel"), state);
    return frame_ms;
}

static void compare_cpu_times(struct suite *suite, int skipped)
{
    struct live_run run = live_run_start(
        suite, skipped, NO_OUTPUT,
        WORDS("--demo", "-f", "studio", "-o", "-", "--view=single", "--stats", STATS_FILE));
    struct figure never = watch_with_panel(&run, "off");
    struct figure open = watch_with_panel(&run, "on");
    struct figure closed = watch_with_panel(&run, "off");
    struct outcome outcome = live_run_finish(&run);
    open.skipped = closed.skipped = outcome.skipped;
    /* The times compare only if all frames were filtered: a lost one costs less. */
    struct figure lost = {outcome.frames_in - outcome.frames_out, outcome.skipped};
    results_check(suite, (struct check){"Live 1080p30, studio, panel opened and closed",
                                        "frames not filtered", lost, .measure = VALUE_AT_MOST, 0});
    record_pair(suite, (struct check){"Live 1080p30, studio, CPU time, panel open", "never opened",
                                      open, never, TIME_AT_MOST, NO_TARGET});
    record_pair(suite, (struct check){"Live 1080p30, studio, CPU time, panel closed again",
                                      "never opened", closed, never, TIME_AT_MOST, 1.1});
}

static void check_frames(struct suite *suite, const char *where, const char *chain, int skipped)
{
    struct live_run run = live_run_start(
        suite, skipped, NO_OUTPUT,
        WORDS("--demo", "-f", chain, "-o", "-", "--view=single", "--panel", "--stats", STATS_FILE));
    live_run_watch(&run, LONG_RUN_MS);
    live_run_ask(&run, WORDS("get", "panel"), "on");
    struct outcome outcome = live_run_finish(&run);
    live_run_check_frames(suite, where, &outcome);
}

void part_panel(struct suite *suite)
{
    pid_t screen;
    int skipped = two_cores_enter(suite, &screen);
    /* This goes first, and so takes the cold start of the window toolkit and of the fonts. */
    compare_cpu_times(suite, skipped);
    check_frames(suite, "Live 1080p30, studio, panel open, two cores", "studio", skipped);
    check_frames(suite, "Live 1080p30, call, panel open, two cores", "call",
                 skipped ? skipped : results_model_note(suite));
    two_cores_leave(screen);
}
