#include "command/placement.h"

#include <string.h>

/* The set-up that is not geometry or a chroma key, in its order. */
enum layer { NO_LAYER, DENOISE, AUTOLIGHT, FOLLOW, BACKDROP, PORTRAIT, OVERLAY };

static camsieve_role role_of(camsieve_pick stage)
{
    return camsieve_chain_stage_role(stage.chain, stage.stage);
}

/* Counted from 1 in a list that ends with NULL; 0 if its filter is not there. */
static int rank_in(const char *const filters[], camsieve_pick stage)
{
    const char *name = camsieve_chain_stage_filter(stage.chain, stage.stage)->name;
    for (int i = 0; filters[i]; i++)
        if (strcmp(filters[i], name) == 0)
            return i + 1;
    return 0;
}

static enum layer layer_of(camsieve_pick stage)
{
    static const char *const layers[] = {"denoise",  "autolight", "follow", "backdrop",
                                         "portrait", "overlay",   NULL};
    return rank_in(layers, stage);
}

bool placement_moves_pixels(camsieve_pick stage)
{
    return camsieve_filter_moves_pixels(
        camsieve_chain_stage_filter(stage.chain, stage.stage)->name);
}

bool placement_is_geometry(camsieve_pick stage)
{
    return placement_moves_pixels(stage) && layer_of(stage) != FOLLOW;
}

bool placement_draws(camsieve_pick stage)
{
    return layer_of(stage) == OVERLAY || layer_of(stage) == BACKDROP;
}

static bool keeps_a_part(camsieve_pick stage)
{
    return placement_is_geometry(stage) && role_of(stage) != CAMSIEVE_ROLE_SETUP;
}

static bool must_follow(camsieve_pick stage, camsieve_pick other)
{
    enum layer layer = layer_of(stage);
    if (role_of(other) == CAMSIEVE_ROLE_MASK)
        return true;
    if (layer == NO_LAYER)
        return placement_is_geometry(other) && role_of(other) == CAMSIEVE_ROLE_OFF_CENTRE;
    if (layer == FOLLOW && keeps_a_part(other))
        return true;
    return layer_of(other) != NO_LAYER && layer_of(other) < layer;
}

int placement_earliest(const camsieve_pick stages[], int count, camsieve_pick entering)
{
    while (count > 0 && !must_follow(entering, stages[count - 1]))
        count--;
    return count;
}

bool placement_belongs_before(camsieve_pick stage, camsieve_pick other)
{
    enum layer layer = layer_of(stage);
    if (layer == NO_LAYER || layer == OVERLAY)
        return false;
    return layer_of(other) > layer || role_of(other) == CAMSIEVE_ROLE_LOOK;
}

/* ---- Keys ---- */

static bool has_geometry(const camsieve_pick stages[], int count)
{
    for (int i = 0; i < count; i++)
        if (placement_is_geometry(stages[i]))
            return true;
    return false;
}

/* Whether it enters before `rest`, the last `count` stages of the chain. */
static bool enters_before(camsieve_pick entering, const camsieve_pick rest[], int count)
{
    static const char *const looks[] = {"grey", "box", "sobel", NULL};
    switch (layer_of(entering)) {
    case DENOISE:
    case AUTOLIGHT:
        return true;
    case FOLLOW:
        return placement_belongs_before(entering, *rest) &&
               (role_of(*rest) != CAMSIEVE_ROLE_LOOK || !has_geometry(rest, count));
    case NO_LAYER:
        return rank_in(looks, *rest) > rank_in(looks, entering) ||
               (placement_is_geometry(entering) && placement_draws(*rest));
    default:
        return placement_belongs_before(entering, *rest);
    }
}

int placement_for_key(const camsieve_pick stages[], int count, camsieve_pick entering)
{
    int place = placement_earliest(stages, count, entering);
    while (place < count && !enters_before(entering, stages + place, count - place))
        place++;
    return place;
}
