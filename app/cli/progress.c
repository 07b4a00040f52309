#include "cli/progress.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/wait.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#define INTERVAL_NS (250 * NS_PER_MS)

bool progress_is_shown(const struct pipeline_config *config)
{
    return config->is_conversion && message_has_terminal();
}

/* By time or by --frames, whichever ends the run first. 0 if unknown. */
static double fraction_done(const struct summary *summary, const struct pipeline_config *config)
{
    double fraction = 0;
    if (config->source->duration_ns > 0)
        fraction = (double)summary->position_ns / (double)config->source->duration_ns;
    if (config->frame_limit)
        fraction = fmax(fraction, (double)summary->frames_out / (double)config->frame_limit);
    return fmin(fraction, 1);
}

void progress_describe(const struct summary *summary, const struct pipeline_config *config,
                       char *line, size_t size)
{
    char estimate[64] = "";
    double fraction = fraction_done(summary, config);
    if (fraction > 0) {
        double left_s = ceil(summary->seconds * (1 - fraction) / fraction);
        snprintf(estimate, sizeof estimate, ", %.0f%%, %.0f:%02.0f left", floor(100 * fraction),
                 floor(left_s / 60), fmod(left_s, 60));
    }
    snprintf(line, size, "%" PRIu64 " frames, %.0f fps%s", summary->frames_out, summary->fps,
             estimate);
}

void progress_follow(struct pipeline *pipeline, const struct pipeline_config *config)
{
    if (!progress_is_shown(config)) {
        wait_until_ns(config->stop->fd, INT64_MAX);
        return;
    }
    while (wait_until_ns(config->stop->fd, clock_now_ns() + INTERVAL_NS)) {
        struct summary summary = pipeline_summary(pipeline);
        char line[128];
        progress_describe(&summary, config, line, sizeof line);
        message_progress(line);
    }
    message_progress("");
}
