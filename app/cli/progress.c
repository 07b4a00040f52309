#include "cli/progress.h"

#include "base/message.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { INTERVAL_MS = 250 };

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

static bool serve(struct client *client)
{
    const struct progress *progress = (struct progress *)client;
    struct summary summary = pipeline_summary(progress->pipeline);
    char line[128];
    progress_describe(&summary, progress->config, line, sizeof line);
    if (summary.frames_out)
        message_progress(line);
    return true;
}

struct progress progress_start(struct pipeline *pipeline, const struct pipeline_config *config)
{
    return (struct progress){{serve, -1, INTERVAL_MS}, pipeline, config};
}
