/* A stage that names a picture or a video keeps it at the size of its last run, and the filter
 * thread is using that. So thumbnails never run such a stage of the scene's chain, but a copy that
 * has been read for them.
 */
#include "ui/preview/set_up.h"

#include "command/look.h"

#include <libavutil/bprint.h>
#include <stdlib.h>
#include <string.h>

static bool may_name_picture(const camsieve_chain *chain, int stage)
{
    const camsieve_filter *filter = camsieve_chain_stage_filter(chain, stage);
    for (int i = 0; camsieve_filter_argument(filter, i); i++) {
        const camsieve_argument_kind kind = camsieve_filter_argument_scale(filter, i).kind;
        if (kind == CAMSIEVE_ARGUMENT_COLOUR_OR_PICTURE || kind == CAMSIEVE_ARGUMENT_OVERLAY)
            return true;
    }
    return false;
}

static bool is_same_stage(camsieve_pick a, camsieve_pick b)
{
    return strcmp(camsieve_chain_stage_text(a.chain, a.stage),
                  camsieve_chain_stage_text(b.chain, b.stage)) == 0;
}

/* ---- What is left to do ---- */

/* Geometry cannot be undone, so where a preset has another zoom, the thumbnail keeps its own. */
static bool stands_for(camsieve_pick shown, camsieve_pick wanted)
{
    const camsieve_filter *filter = camsieve_chain_stage_filter(wanted.chain, wanted.stage);
    return camsieve_chain_stage_filter(shown.chain, shown.stage) == filter &&
           camsieve_chain_stage_role(wanted.chain, wanted.stage) != CAMSIEVE_ROLE_LOOK &&
           (camsieve_filter_moves_pixels(filter->name) || is_same_stage(shown, wanted));
}

/* Pick the stages of `wanted` that the thumbnail lacks, and count them. */
static int pick_unshown(const struct set_up *set_up, const camsieve_chain *wanted,
                        camsieve_pick picks[CAMSIEVE_MAX_STAGES])
{
    bool is_used[CAMSIEVE_MAX_STAGES + 1] = {false};
    int count = 0;
    for (int stage = 1; stage <= camsieve_chain_length(wanted); stage++) {
        const camsieve_pick pick = {wanted, stage};
        int shown = 1;
        while (shown <= set_up->shown_count &&
               (is_used[shown] || !stands_for((camsieve_pick){set_up->chain, shown}, pick)))
            shown++;
        if (shown <= set_up->shown_count)
            is_used[shown] = true;
        else
            picks[count++] = pick;
    }
    return count;
}

static bool starts_with(const camsieve_pick picks[], int count, const camsieve_chain *start)
{
    for (int i = 0; i < camsieve_chain_length(start); i++)
        if (i == count || !is_same_stage(picks[i], (camsieve_pick){start, i + 1}))
            return false;
    return true;
}

camsieve_status set_up_stages_for(const struct set_up *set_up, const camsieve_chain *preset,
                                  camsieve_chain **stages, bool *is_after_rest)
{
    *stages = NULL;
    camsieve_chain *merged;
    camsieve_status status = look_merge(set_up->chain, preset, false, &merged);
    if (status != CAMSIEVE_OK)
        return status;
    camsieve_pick picks[CAMSIEVE_MAX_STAGES];
    const int count = pick_unshown(set_up, merged, picks);
    *is_after_rest = preset && starts_with(picks, count, set_up->rest);
    const int skipped = *is_after_rest ? camsieve_chain_length(set_up->rest) : 0;
    status = camsieve_chain_assemble(picks + skipped, count - skipped, stages);
    camsieve_chain_release(merged);
    return status;
}

/* ---- Following the scene ---- */

static void drop_chains(struct set_up *set_up)
{
    camsieve_chain_release(set_up->chain);
    camsieve_chain_release(set_up->rest);
    set_up->chain = set_up->rest = NULL;
}

/* False until the copies have been read, or have failed. */
static bool load_drawn_stages(struct set_up *set_up, const struct scene *scene)
{
    AVBPrint text;
    av_bprint_init(&text, 0, AV_BPRINT_SIZE_UNLIMITED);
    for (int stage = scene->thumbnail_stage + 1; stage <= camsieve_chain_length(scene->chain);
         stage++)
        if (may_name_picture(scene->chain, stage))
            av_bprintf(&text, "%s%s", text.len ? "," : "",
                       camsieve_chain_stage_text(scene->chain, stage));

    chain_load_update(&set_up->drawn);
    bool is_same = set_up->drawn_text && strcmp(set_up->drawn_text, text.str) == 0;
    if (!is_same && !set_up->drawn.task && av_bprint_is_complete(&text)) {
        free(set_up->drawn_text);
        set_up->drawn_text = strdup(text.str);
        chain_load_clear(&set_up->drawn);
        is_same = set_up->drawn_text != NULL;
        if (is_same && text.len)
            chain_load_start(&set_up->drawn, text.str);
    }
    av_bprint_finalize(&text, NULL);
    return is_same && !set_up->drawn.task;
}

/* Stages whose copies could not be read are left out, and so are those that the thumbnail has. */
static void assemble(struct set_up *set_up, const struct scene *scene)
{
    camsieve_pick picks[CAMSIEVE_MAX_STAGES];
    int count = 0, drawn_count = 0;
    set_up->shown_count = 0;
    for (int stage = 1; stage <= camsieve_chain_length(scene->chain); stage++) {
        const bool is_shown = stage <= scene->thumbnail_stage;
        if (!may_name_picture(scene->chain, stage)) {
            picks[count++] = (camsieve_pick){scene->chain, stage};
            set_up->shown_count += is_shown;
        } else if (!is_shown && set_up->drawn.chain) {
            picks[count++] = (camsieve_pick){set_up->drawn.chain, ++drawn_count};
        }
    }
    if (camsieve_chain_assemble(picks, count, &set_up->chain) != CAMSIEVE_OK ||
        set_up_stages_for(set_up, NULL, &set_up->rest, &(bool){false}) != CAMSIEVE_OK)
        drop_chains(set_up);
}

bool set_up_is_for(const struct set_up *set_up, const struct scene *scene)
{
    return set_up->chain && strcmp(set_up->scene_text, camsieve_chain_text(scene->chain)) == 0;
}

bool set_up_follow(struct set_up *set_up, const struct scene *scene)
{
    if (set_up_is_for(set_up, scene))
        return true;
    drop_chains(set_up);
    free(set_up->scene_text);
    set_up->scene_text = strdup(camsieve_chain_text(scene->chain));
    if (set_up->scene_text && load_drawn_stages(set_up, scene))
        assemble(set_up, scene);
    return set_up->chain != NULL;
}

void set_up_clear(struct set_up *set_up)
{
    drop_chains(set_up);
    chain_load_clear(&set_up->drawn);
    free(set_up->scene_text);
    free(set_up->drawn_text);
    *set_up = (struct set_up){0};
}
