/* --stats: the run's figures as JSON. */
#include "base/json.h"
#include "pipeline/shared.h"

#include <stdlib.h>
#include <string.h>

static json_t *percentiles_json(struct percentiles percentiles)
{
    return json_pack("{s:f, s:f}", "p50", percentiles.p50, "p99", percentiles.p99);
}

static json_t *streams_json(const struct outputs *outputs)
{
    json_t *streams = json_array();
    for (int i = 0; i < outputs->config->output_count; i++) {
        const struct named_output *output = &outputs->named[i];
        if (output->driver->is_stream)
            json_append(&streams, json_pack("{s:o, s:I, s:I}", "path",
                                            json_from_text(outputs->config->output_paths[i]),
                                            "frames", (json_int_t)output->outcome.frames, "dropped",
                                            (json_int_t)output->outcome.dropped));
    }
    return streams;
}

static json_t *stats_json(const struct pipeline *pipeline, const struct summary *summary)
{
    /* clang-format off */
    return json_pack("{s:s, s:s?, s:o, s:i, s:i, s:i, s:i, s:I, s:I, s:I, s:I, s:I, s:f, s:f, s:o, s:o, s:o}",
        "backend", summary->backend == CAMSIEVE_BACKEND_CUDA ? "cuda" : "cpu",
        "capture", summary->capture_method,
        "chain", json_from_text(camsieve_chain_text(pipeline->last_chain)),
        "width", summary->source_width,
        "height", summary->source_height,
        "result_width", summary->width,
        "result_height", summary->height,
        "frames_in", (json_int_t)summary->frames_in,
        "frames_out", (json_int_t)summary->frames_out,
        "dropped", (json_int_t)summary->dropped,
        "frames_shown", (json_int_t)summary->frames_shown,
        "frames_not_shown", (json_int_t)summary->frames_not_shown,
        "seconds", summary->seconds,
        "fps", summary->fps,
        "latency_ms", percentiles_json(summary->latency_ms),
        "filter_ms", percentiles_json(summary->filter_ms),
        "streams", streams_json(&pipeline->outputs));
    /* clang-format on */
}

bool stats_write(const struct pipeline *pipeline, const struct summary *summary)
{
    const struct pipeline_config *config = pipeline->config;
    struct output_target target = {config->stats_path, config->overwrite, .stop = config->stop};
    struct output_file file = {0};
    char *text = json_to_text(stats_json(pipeline, summary));
    bool ok = text && output_file_save(&file, &target, text, strlen(text));
    free(text);
    return ok;
}
