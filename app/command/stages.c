#include "command/stages.h"

#include "camsieve_private.h"

#include <string.h>
#include <sys/param.h>

enum { MAX_DRAFT = 2 * CAMSIEVE_MAX_STAGES };

/* The stages while they are edited. The engine refuses too many, and names the limit. */
struct draft {
    int count;
    struct draft_stage {
        camsieve_pick pick;
        bool is_off;
    } entries[MAX_DRAFT];
};

void stages_reset(struct stages *stages, camsieve_chain *chain)
{
    struct stages old = *stages;
    *stages = (struct stages){0};
    if (chain) {
        stages->all = camsieve_chain_retain(chain);
        stages->on = camsieve_chain_retain(chain);
    }
    camsieve_chain_release(old.all);
    camsieve_chain_release(old.on);
}

void stages_copy(struct stages *stages, const struct stages *from)
{
    camsieve_chain_retain(from->all);
    camsieve_chain_retain(from->on);
    stages_reset(stages, NULL);
    *stages = *from;
}

static struct draft draft_of(const struct stages *stages)
{
    struct draft draft = {.count = camsieve_chain_length(stages->all)};
    for (int i = 0; i < draft.count; i++)
        draft.entries[i] = (struct draft_stage){{stages->all, i + 1}, stages->is_off[i]};
    return draft;
}

static const char *filter_of(const struct draft_stage *entry)
{
    return camsieve_chain_stage_filter(entry->pick.chain, entry->pick.stage)->name;
}

static camsieve_role role_of(const struct draft_stage *entry)
{
    return camsieve_chain_stage_role(entry->pick.chain, entry->pick.stage);
}

static camsieve_status assemble(const struct draft *draft, bool with_off, camsieve_chain **chain)
{
    camsieve_pick picks[MAX_DRAFT];
    int count = 0;
    for (int i = 0; i < draft->count; i++)
        if (with_off || !draft->entries[i].is_off)
            picks[count++] = draft->entries[i].pick;
    return camsieve_chain_assemble(picks, count, chain);
}

static camsieve_status commit(struct stages *stages, const struct draft *draft)
{
    struct stages next = {0};
    camsieve_status status = assemble(draft, true, &next.all);
    if (status == CAMSIEVE_OK)
        status = assemble(draft, false, &next.on);
    if (status != CAMSIEVE_OK) {
        stages_reset(&next, NULL);
        return status;
    }
    for (int i = 0; i < draft->count; i++)
        next.is_off[i] = draft->entries[i].is_off;
    stages_reset(stages, NULL);
    *stages = next;
    return CAMSIEVE_OK;
}

/* ---- One stage ---- */

/* The first place after every stage with this role. */
static int place_after(const struct draft *draft, camsieve_role role)
{
    int place = draft->count;
    while (place > 0 && role_of(&draft->entries[place - 1]) != role)
        place--;
    return place;
}

/* Other filters rank 0, so that nothing is put in front of them for their own sake. */
static int entry_rank(const char *filter)
{
    static const char *const order[] = {"mirror", "grey", "box", "sobel"};
    for (int i = 0; i < (int)(sizeof order / sizeof *order); i++)
        if (strcmp(order[i], filter) == 0)
            return i;
    return 0;
}

static camsieve_status insert(struct stages *stages, struct draft *draft, const char *filter)
{
    camsieve_chain *added;
    camsieve_status status = camsieve_chain_parse(filter, &added, NULL);
    if (status != CAMSIEVE_OK)
        return status;
    int at =
        MAX(place_after(draft, CAMSIEVE_ROLE_OFF_CENTRE), place_after(draft, CAMSIEVE_ROLE_MASK));
    while (at < draft->count && entry_rank(filter_of(&draft->entries[at])) <= entry_rank(filter))
        at++;
    memmove(&draft->entries[at + 1], &draft->entries[at],
            (size_t)(draft->count++ - at) * sizeof *draft->entries);
    draft->entries[at] = (struct draft_stage){{added, 1}, false};
    status = commit(stages, draft);
    camsieve_chain_release(added);
    return status;
}

camsieve_status stages_toggle(struct stages *stages, const char *filter)
{
    struct draft draft = draft_of(stages);
    bool found = false;
    int framed = place_after(&draft, CAMSIEVE_ROLE_OFF_CENTRE);
    for (int i = 0; i < draft.count; i++) {
        struct draft_stage *entry = &draft.entries[i];
        bool aims_the_frame = i < framed && role_of(entry) != CAMSIEVE_ROLE_LOOK;
        if (!aims_the_frame && strcmp(filter_of(entry), filter) == 0) {
            entry->is_off = !entry->is_off;
            found = true;
        }
    }
    return found ? commit(stages, &draft) : insert(stages, &draft, filter);
}

camsieve_status stages_adjust(struct stages *stages, int steps)
{
    camsieve_chain *adjusted;
    camsieve_status status = camsieve_chain_adjust(stages->on, steps, &adjusted);
    if (status != CAMSIEVE_OK)
        return status;

    struct draft draft = draft_of(stages);
    for (int i = 0, stage = 1; i < draft.count; i++)
        if (!draft.entries[i].is_off)
            draft.entries[i].pick = (camsieve_pick){adjusted, stage++};
    status = commit(stages, &draft);
    camsieve_chain_release(adjusted);
    return status;
}

/* ---- The look ---- */

/* Take the first stage of that filter out of the draft. False if it has none. */
static bool take_stage(struct draft *draft, const char *filter, struct draft_stage *taken)
{
    for (int i = 0; i < draft->count; i++) {
        if (strcmp(filter_of(&draft->entries[i]), filter) != 0)
            continue;
        *taken = draft->entries[i];
        memmove(&draft->entries[i], &draft->entries[i + 1],
                (size_t)(--draft->count - i) * sizeof *draft->entries);
        return true;
    }
    return false;
}

static void append(struct draft *draft, const struct draft *more)
{
    for (int i = 0; i < more->count; i++)
        draft->entries[draft->count++] = more->entries[i];
}

/* The ways in which a new chain and the old set-up come together. */
struct merger {
    struct draft whole;    /* the chain */
    struct draft kept;     /* the set-up that it does not replace */
    struct draft in_place; /* the set-up with its replacements, and then the rest of the chain */
    bool kept_hides;
};

static struct merger merge(const struct stages *stages, camsieve_chain *chain)
{
    const struct draft old = draft_of(stages);
    struct merger merger = {0};
    if (chain)
        merger.whole = draft_of(&(struct stages){.all = chain});
    struct draft rest = merger.whole;
    for (int i = 0; i < old.count; i++) {
        struct draft_stage entry = old.entries[i];
        if (entry.is_off || role_of(&entry) == CAMSIEVE_ROLE_LOOK)
            continue;
        if (!take_stage(&rest, filter_of(&entry), &entry)) {
            merger.kept.entries[merger.kept.count++] = entry;
            merger.kept_hides |= role_of(&entry) != CAMSIEVE_ROLE_SETUP;
        }
        merger.in_place.entries[merger.in_place.count++] = entry;
    }
    append(&merger.in_place, &rest);
    return merger;
}

camsieve_status stages_change_look(struct stages *stages, camsieve_chain *chain)
{
    struct merger merger = merge(stages, chain);
    return commit(stages, merger.kept.count ? &merger.in_place : &merger.whole);
}

camsieve_status stages_return_to(struct stages *stages, camsieve_chain *chain)
{
    struct merger merger = merge(stages, chain);
    append(&merger.whole, &merger.kept);
    return commit(stages, merger.kept_hides ? &merger.in_place : &merger.whole);
}
