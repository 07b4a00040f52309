#include "command/stages.h"

#include "camsieve_private.h"

#include <string.h>
#include <sys/param.h>

/* The stages while they are edited. The engine refuses one too many, and names the limit. */
struct draft {
    int count;
    struct draft_stage {
        camsieve_pick pick;
        bool is_off;
    } entries[CAMSIEVE_MAX_STAGES + 1];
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
    camsieve_pick picks[CAMSIEVE_MAX_STAGES + 1];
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

camsieve_status stages_pass_on_strength(const camsieve_chain *before, const camsieve_chain *after,
                                        camsieve_chain **chain)
{
    camsieve_pick picks[CAMSIEVE_MAX_STAGES];
    int count = camsieve_chain_length(*chain);
    for (int i = 0; i < count; i++) {
        picks[i] = (camsieve_pick){*chain, i + 1};
        for (int stage = 1; stage <= camsieve_chain_length(before); stage++)
            if (camsieve_chain_stage_role(before, stage) != CAMSIEVE_ROLE_LOOK &&
                strcmp(camsieve_chain_stage_text(before, stage),
                       camsieve_chain_stage_text(*chain, i + 1)) == 0)
                picks[i] = (camsieve_pick){after, stage};
    }
    camsieve_chain *changed;
    camsieve_status status = camsieve_chain_assemble(picks, count, &changed);
    if (status == CAMSIEVE_OK) {
        camsieve_chain_release(*chain);
        *chain = changed;
    }
    return status;
}
