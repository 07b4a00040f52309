#include "resume/rebuild.h"

#include "command/chain_reader.h"

#include <libavutil/avstring.h>
#include <stdio.h>

static bool is_background(const char *stage)
{
    return av_strstart(stage, "portrait=", NULL) || av_strstart(stage, "backdrop=", NULL);
}

static void leave_out(const char *stage, const char *cause, struct chain_gap *gap)
{
    bool is_first = !gap->why[0];
    gap->is_background = (is_first || gap->is_background) && is_background(stage);
    if (is_first)
        snprintf(gap->why, sizeof gap->why, "the remembered chain cannot be made: %s", cause);
}

/* The engine reads the text, and it knows none of the user's presets. */
camsieve_chain *rebuild_chain(const struct saved_state *state, struct chain_gap *gap)
{
    camsieve_chain *parts[CAMSIEVE_MAX_STAGES] = {0}, *chain;
    camsieve_pick picks[CAMSIEVE_MAX_STAGES] = {0};
    int count = 0;
    *gap = (struct chain_gap){0};
    for (int i = 0; i < state->stage_count; i++) {
        if (chain_read(state->stages[i], &parts[i]) != CAMSIEVE_OK)
            leave_out(state->stages[i], camsieve_last_error(), gap);
        else if (camsieve_chain_length(parts[i]) != 1)
            leave_out(state->stages[i], "one of its stages is not a single filter", gap);
        else
            picks[count++] = (camsieve_pick){parts[i], 1};
    }
    camsieve_chain_assemble(picks, count, &chain);
    for (int i = 0; i < state->stage_count; i++)
        camsieve_chain_release(parts[i]);
    return chain;
}
