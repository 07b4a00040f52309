#include "command/look.h"

#include "command/placement.h"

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

static bool is_mask(camsieve_pick pick)
{
    return role_of(pick) == CAMSIEVE_ROLE_MASK;
}

/* A gamma that is part of a look is not the gamma before a mask. */
static bool is_same_filter(camsieve_pick a, camsieve_pick b)
{
    return camsieve_chain_stage_filter(a.chain, a.stage) ==
               camsieve_chain_stage_filter(b.chain, b.stage) &&
           (role_of(a) == CAMSIEVE_ROLE_LOOK) == (role_of(b) == CAMSIEVE_ROLE_LOOK);
}

static bool is_same_stage(camsieve_pick a, camsieve_pick b)
{
    return is_same_filter(a, b) && strcmp(camsieve_chain_stage_text(a.chain, a.stage),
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

static bool has_any(const struct picks *picks, bool (*test)(camsieve_pick pick))
{
    for (int i = 0; i < picks->count; i++)
        if (test(picks->at[i]))
            return true;
    return false;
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

/* A mask was tuned to the corrections before it, so a new one brings its own in their place. */
static struct picks set_up_of(const camsieve_chain *current, const struct picks *chosen)
{
    const struct picks old = picks_of(current);
    struct picks set_up = {0};
    bool has_new_mask = has_any(chosen, is_mask), is_corrected = false;
    for (int i = 0; i < old.count; i++) {
        camsieve_role role = role_of(old.at[i]);
        for (int k = 0; role == CAMSIEVE_ROLE_MASK && !is_corrected && k < chosen->count; k++)
            if (role_of(chosen->at[k]) == CAMSIEVE_ROLE_CORRECTION)
                set_up.at[set_up.count++] = chosen->at[k];
        is_corrected |= role == CAMSIEVE_ROLE_MASK;
        if (role != CAMSIEVE_ROLE_LOOK && !(role == CAMSIEVE_ROLE_CORRECTION && has_new_mask))
            set_up.at[set_up.count++] = old.at[i];
    }
    return set_up;
}

/* Move the crops and zooms that stay, with all that is before them, to the result. */
static void place_what_stays(struct picks *result, struct picks *set_up, struct picks *incoming)
{
    int fixed = length_up_to(set_up, incoming, is_aimed);
    int staying = length_up_to(set_up, incoming, keeps_a_part);
    for (int i = 0; i < staying; i++) {
        bool aims = i < fixed && placement_moves_pixels(set_up->at[i]);
        replace_from(incoming, &set_up->at[i], aims ? is_same_stage : is_same_filter);
        result->at[result->count++] = set_up->at[i];
    }
    set_up->count -= staying;
    memmove(set_up->at, set_up->at + staying, (size_t)set_up->count * sizeof *set_up->at);
}

/* Whether this stage of `current` is geometry that came before a picture of the other's filter. */
static bool was_beneath(const camsieve_chain *current, camsieve_pick stage, camsieve_pick other)
{
    if (stage.chain != current || role_of(stage) != CAMSIEVE_ROLE_SETUP ||
        !placement_is_geometry(stage) || !placement_draws(other))
        return false;
    for (int later = stage.stage + 1; later <= camsieve_chain_length(current); later++)
        if (is_same_filter((camsieve_pick){current, later}, other))
            return true;
    return false;
}

/* An order that either chain had is the user's own, and stays. */
static bool is_misplaced(const camsieve_chain *current, camsieve_pick stage, camsieve_pick earlier)
{
    if (stage.chain == earlier.chain && stage.stage > earlier.stage)
        return false;
    return placement_belongs_before(stage, earlier) || was_beneath(current, stage, earlier);
}

/* Where the two chains meet, move each stage before those that it would spoil. Geometry passes no
 * other geometry, since their order decides what is seen. */
static void settle(struct picks *picks, const camsieve_chain *current)
{
    for (int i = 0; i < picks->count; i++) {
        camsieve_pick stage = picks->at[i];
        int earliest = placement_earliest(picks->at, i, stage), place = i;
        for (int k = i - 1; k >= earliest; k--) {
            if (placement_is_geometry(stage) && placement_moves_pixels(picks->at[k]))
                break;
            if (is_misplaced(current, stage, picks->at[k]))
                place = k;
        }
        memmove(&picks->at[place + 1], &picks->at[place], (size_t)(i - place) * sizeof stage);
        picks->at[place] = stage;
    }
}

camsieve_status look_merge(const camsieve_chain *current, const camsieve_chain *chosen,
                           bool is_return, camsieve_chain **merged)
{
    struct picks incoming = picks_of(chosen), set_up = set_up_of(current, &incoming), result = {0};
    if (!is_return || !has_any(&incoming, keeps_a_part))
        place_what_stays(&result, &set_up, &incoming);

    struct picks unplaced = incoming, kept = {0};
    for (int i = 0; i < set_up.count; i++)
        if (!replace_from(&unplaced, &set_up.at[i], is_same_filter))
            kept.at[kept.count++] = set_up.at[i];

    if (!kept.count || (is_return && !has_any(&kept, is_mask))) {
        append(&result, &incoming, ALL);
        append(&result, &kept, ALL);
    } else if (is_return || has_any(&incoming, is_aimed)) {
        append(&result, &incoming, SET_UP);
        append(&result, &kept, ALL);
        append(&result, &incoming, LOOK);
    } else {
        append(&result, &set_up, ALL);
        append(&result, &unplaced, ALL);
    }
    settle(&result, current);
    return camsieve_chain_assemble(result.at, result.count, merged);
}
