#include "command/look.h"

#include "camsieve_private.h"

#include <string.h>

/* The engine refuses too many stages, and names the limit. */
struct picks {
    int count;
    camsieve_pick at[2 * CAMSIEVE_MAX_STAGES];
};

static camsieve_role role_of(camsieve_pick pick)
{
    return camsieve_chain_stage_role(pick.chain, pick.stage);
}

/* Whether what it shows depends on the geometry before it. */
static bool is_aimed(camsieve_pick pick)
{
    return role_of(pick) == CAMSIEVE_ROLE_MEASURED || role_of(pick) == CAMSIEVE_ROLE_OFF_CENTRE;
}

static bool keeps_a_part(camsieve_pick pick)
{
    return is_aimed(pick) || role_of(pick) == CAMSIEVE_ROLE_CENTRED;
}

static bool is_same_filter(camsieve_pick a, camsieve_pick b)
{
    return camsieve_chain_stage_filter(a.chain, a.stage) ==
           camsieve_chain_stage_filter(b.chain, b.stage);
}

static bool is_same_stage(camsieve_pick a, camsieve_pick b)
{
    return strcmp(camsieve_chain_stage_text(a.chain, a.stage),
                  camsieve_chain_stage_text(b.chain, b.stage)) == 0;
}

/* ---- Lists of stages ---- */

static struct picks picks_of(const camsieve_chain *chain)
{
    struct picks picks = {.count = chain ? camsieve_chain_length(chain) : 0};
    for (int i = 0; i < picks.count; i++)
        picks.at[i] = (camsieve_pick){chain, i + 1};
    return picks;
}

enum part { SET_UP = 1, LOOK = 2, ALL = SET_UP | LOOK };

static void append(struct picks *picks, const struct picks *more, enum part part)
{
    for (int i = 0; i < more->count; i++)
        if (part & (role_of(more->at[i]) == CAMSIEVE_ROLE_LOOK ? LOOK : SET_UP))
            picks->at[picks->count++] = more->at[i];
}

/* The index of the first that is like this one, or -1. */
static int find(const struct picks *picks, camsieve_pick pick,
                bool (*is_like)(camsieve_pick a, camsieve_pick b))
{
    for (int i = 0; i < picks->count; i++)
        if (is_like(picks->at[i], pick))
            return i;
    return -1;
}

/* Take the first that is like *pick out of the list, and put it there. False if there is none. */
static bool replace_from(struct picks *picks, camsieve_pick *pick,
                         bool (*is_like)(camsieve_pick a, camsieve_pick b))
{
    int index = find(picks, *pick, is_like);
    if (index < 0)
        return false;
    *pick = picks->at[index];
    memmove(&picks->at[index], &picks->at[index + 1],
            (size_t)(--picks->count - index) * sizeof *picks->at);
    return true;
}

/* ---- Merging ---- */

/* How many stages lead up to the last that passes the test, before any crop or zoom is replaced. */
static int length_up_to(const struct picks *set_up, const struct picks *chosen,
                        bool (*test)(camsieve_pick pick))
{
    int length = 0;
    for (int i = 0; i < set_up->count; i++) {
        if (keeps_a_part(set_up->at[i]) && find(chosen, set_up->at[i], is_same_filter) >= 0)
            break;
        if (test(set_up->at[i]))
            length = i + 1;
    }
    return length;
}

static bool has_aimed_stage(const struct picks *picks)
{
    for (int i = 0; i < picks->count; i++)
        if (is_aimed(picks->at[i]))
            return true;
    return false;
}

camsieve_status look_merge(const camsieve_chain *current, const camsieve_chain *chosen,
                           camsieve_chain **merged)
{
    const struct picks old = picks_of(current);
    struct picks set_up = {0}, result = {0}, incoming = picks_of(chosen);
    append(&set_up, &old, SET_UP);

    /* First the crops and zooms that stay, with all that is before them. */
    int fixed = length_up_to(&set_up, &incoming, is_aimed);
    int staying = length_up_to(&set_up, &incoming, keeps_a_part);
    for (int i = 0; i < staying; i++) {
        replace_from(&incoming, &set_up.at[i], i < fixed ? is_same_stage : is_same_filter);
        result.at[result.count++] = set_up.at[i];
    }

    struct picks unplaced = incoming, in_place = {0}, kept = {0};
    for (int i = staying; i < set_up.count; i++) {
        if (!replace_from(&unplaced, &set_up.at[i], is_same_filter))
            kept.at[kept.count++] = set_up.at[i];
        in_place.at[in_place.count++] = set_up.at[i];
    }
    if (!kept.count) {
        append(&result, &incoming, ALL);
    } else if (has_aimed_stage(&incoming)) {
        append(&result, &incoming, SET_UP);
        append(&result, &kept, ALL);
        append(&result, &incoming, LOOK);
    } else {
        append(&result, &in_place, ALL);
        append(&result, &unplaced, ALL);
    }
    return camsieve_chain_assemble(result.at, result.count, merged);
}
