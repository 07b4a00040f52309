#include "ui/stages.h"

#include "camsieve_private.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The stages while they are edited. The parser refuses one too many, and names the limit. */
struct draft {
    int count;
    struct entry {
        const char *filter, *text;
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

static struct draft draft_of(const struct stages *stages)
{
    struct draft draft = {.count = camsieve_chain_length(stages->all)};
    for (int i = 0; i < draft.count; i++)
        draft.entries[i] =
            (struct entry){camsieve_chain_stage_filter(stages->all, i + 1)->name,
                           camsieve_chain_stage_text(stages->all, i + 1), stages->is_off[i]};
    return draft;
}

static const char *parse_draft(const struct draft *draft, bool with_off, camsieve_chain **chain)
{
    size_t size = 1;
    for (int i = 0; i < draft->count; i++)
        size += strlen(draft->entries[i].text) + 1;
    char *text = malloc(size), *end = text;
    if (!text)
        return camsieve_status_text(CAMSIEVE_ERROR_MEMORY);

    for (int i = 0; i < draft->count; i++)
        if (with_off || !draft->entries[i].is_off)
            end += sprintf(end, "%s%s", end > text ? "," : "", draft->entries[i].text);
    camsieve_status status = camsieve_chain_parse(end > text ? text : "none", chain, NULL);
    free(text);
    return status == CAMSIEVE_OK ? NULL : camsieve_last_error();
}

static const char *commit(struct stages *stages, const struct draft *draft)
{
    struct stages next = {0};
    const char *problem = parse_draft(draft, true, &next.all);
    if (!problem)
        problem = parse_draft(draft, false, &next.on);
    if (problem) {
        stages_reset(&next, NULL);
        return problem;
    }
    for (int i = 0; i < draft->count; i++)
        next.is_off[i] = draft->entries[i].is_off;
    stages_reset(stages, NULL);
    *stages = next;
    return NULL;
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

static void insert(struct draft *draft, const char *filter)
{
    int at = 0;
    while (at < draft->count && entry_rank(draft->entries[at].filter) <= entry_rank(filter))
        at++;
    memmove(&draft->entries[at + 1], &draft->entries[at],
            (size_t)(draft->count++ - at) * sizeof *draft->entries);
    draft->entries[at] = (struct entry){filter, filter, false};
}

const char *stages_toggle(struct stages *stages, const char *filter)
{
    struct draft draft = draft_of(stages);
    bool found = false;
    for (struct entry *entry = draft.entries; entry < draft.entries + draft.count; entry++) {
        if (strcmp(entry->filter, filter) == 0) {
            entry->is_off = !entry->is_off;
            found = true;
        }
    }
    if (!found)
        insert(&draft, filter);
    return commit(stages, &draft);
}

const char *stages_adjust(struct stages *stages, int steps)
{
    camsieve_chain *adjusted;
    if (camsieve_chain_adjust(stages->on, steps, &adjusted) != CAMSIEVE_OK)
        return camsieve_last_error();

    struct draft draft = draft_of(stages);
    for (int i = 0, stage = 1; i < draft.count; i++)
        if (!draft.entries[i].is_off)
            draft.entries[i].text = camsieve_chain_stage_text(adjusted, stage++);
    const char *problem = commit(stages, &draft);
    camsieve_chain_release(adjusted);
    return problem;
}
