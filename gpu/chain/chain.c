#include "chain/chain.h"

#include "base/error.h"
#include "filters/asset.h"
#include "filters/registry/registry.h"
#include "net/model.h"
#include "ops/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool stage_default(const struct stage *stage, int index, int *value)
{
    const struct argument *argument = &stage->filter->arguments[index];
    if (argument->follows_first) {
        *value = stage->values[0];
        return true;
    }
    return argument->info.default_value &&
           argument_parse(argument, argument->info.default_value, value);
}

static void print_escaped(const char *path, FILE *out)
{
    for (const char *at = path; *at; at++) {
        bool outermost = at == path || !at[1];
        if (strchr("\\,:", *at) || (outermost && strchr(CHAIN_SPACES, *at)))
            fputc('\\', out);
        fputc(*at, out);
    }
}

/* The first argument is always printed, and later ones up to the last that is not its default. */
static void print_stage(const struct stage *stage, FILE *out)
{
    int count = filter_argument_count(stage->filter);
    int usual = 0;
    while (count > 1 && stage_default(stage, count - 1, &usual) &&
           usual == stage->values[count - 1])
        count--;
    fputs(stage->filter->info.name, out);
    for (int i = 0; i < count; i++) {
        fputc(i ? ':' : '=', out);
        if (stage->values[i] == VALUE_FILE)
            print_escaped(stage->asset->path, out);
        else
            fputs(argument_text(&stage->filter->arguments[i], stage->values[i]).text, out);
    }
}

/* NULL if out of memory. */
static char *stages_text(const struct stage stages[], int count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return NULL;
    if (!count)
        fputs("none", out);
    for (int i = 0; i < count; i++) {
        if (i)
            fputc(',', out);
        print_stage(&stages[i], out);
    }
    bool failed = ferror(out);
    if (fclose(out) || failed) {
        free(text);
        return NULL;
    }
    return text;
}

void stage_release(const struct stage *stage)
{
    asset_release(stage->asset);
    model_release(stage->model);
}

camsieve_status chain_create(const struct stage stages[], int length, camsieve_chain **chain)
{
    camsieve_chain *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    atomic_init(&made->references, 1);
    made->length = length;
    made->text = stages_text(stages, length);
    bool complete = made->text;
    for (int i = 0; i < length; i++) {
        made->stages[i] = stages[i];
        asset_retain(stages[i].asset);
        model_retain(stages[i].model);
        made->stages[i].text = stages_text(&stages[i], 1);
        complete = complete && made->stages[i].text;
    }
    if (!complete) {
        camsieve_chain_release(made);
        return FAIL_MEMORY();
    }
    *chain = made;
    return CAMSIEVE_OK;
}

camsieve_status camsieve_chain_assemble(const camsieve_pick picks[], int count,
                                        camsieve_chain **chain)
{
    *chain = NULL;
    if (count > CAMSIEVE_MAX_STAGES)
        return FAIL_TOO_LONG();
    struct stage stages[CAMSIEVE_MAX_STAGES] = {0};
    for (int i = 0; i < count; i++)
        stages[i] = picks[i].chain->stages[picks[i].stage - 1];
    return chain_create(stages, count, chain);
}

camsieve_chain *camsieve_chain_retain(camsieve_chain *chain)
{
    if (chain)
        atomic_fetch_add(&chain->references, 1);
    return chain;
}

void camsieve_chain_release(camsieve_chain *chain)
{
    if (!chain || atomic_fetch_sub(&chain->references, 1) != 1)
        return;
    for (int i = 0; i < chain->length; i++) {
        stage_release(&chain->stages[i]);
        free(chain->stages[i].text);
    }
    free(chain->text);
    free(chain);
}

const char *camsieve_chain_text(const camsieve_chain *chain)
{
    return chain->text;
}

int camsieve_chain_length(const camsieve_chain *chain)
{
    return chain->length;
}

const char *camsieve_chain_stage_text(const camsieve_chain *chain, int stage)
{
    return stage >= 1 && stage <= chain->length ? chain->stages[stage - 1].text : NULL;
}

const camsieve_filter *camsieve_chain_stage_filter(const camsieve_chain *chain, int stage)
{
    return stage >= 1 && stage <= chain->length ? &chain->stages[stage - 1].filter->info : NULL;
}

void camsieve_chain_stage_argument(const camsieve_chain *chain, int stage, int index, char *text,
                                   size_t size)
{
    const struct stage *asked = &chain->stages[stage - 1];
    int value = asked->values[index];
    if (value == VALUE_FILE)
        snprintf(text, size, "%s", asked->asset->path);
    else
        snprintf(text, size, "%s", argument_text(&asked->filter->arguments[index], value).text);
}

camsieve_status camsieve_chain_with_argument(const camsieve_chain *chain, int stage, int index,
                                             const char *text, camsieve_chain **changed)
{
    *changed = NULL;
    struct stage stages[CAMSIEVE_MAX_STAGES];
    memcpy(stages, chain->stages, sizeof stages);
    struct stage *edited = &stages[stage - 1];
    const struct filter *filter = edited->filter;
    if (!argument_parse(&filter->arguments[index], text, &edited->values[index]))
        return argument_refuse(&filter->info, &filter->arguments[index], text);
    camsieve_status status = filter->check ? filter->check(edited) : CAMSIEVE_OK;
    return status == CAMSIEVE_OK ? chain_create(stages, chain->length, changed) : status;
}

static bool has_mask_after(const camsieve_chain *chain, int stage)
{
    for (int i = stage; i < chain->length; i++)
        if (chain->stages[i].filter->role == CAMSIEVE_ROLE_MASK)
            return true;
    return false;
}

camsieve_role camsieve_chain_stage_role(const camsieve_chain *chain, int stage)
{
    const struct stage *asked = &chain->stages[stage - 1];
    if (asked->filter->role == CAMSIEVE_ROLE_CORRECTION && !has_mask_after(chain, stage))
        return CAMSIEVE_ROLE_LOOK;
    for (int i = 0, middle = 0; i < MAX_ARGUMENTS; i++)
        if (asked->filter->arguments[i].is_position && stage_default(asked, i, &middle) &&
            asked->values[i] != middle)
            return CAMSIEVE_ROLE_OFF_CENTRE;
    return asked->filter->role;
}

const struct model *chain_model(const camsieve_chain *chain)
{
    for (int i = 0; i < chain->length; i++)
        if (chain->stages[i].model)
            return chain->stages[i].model;
    return NULL;
}

bool camsieve_chain_needs_chroma(const camsieve_chain *chain)
{
    return !chain->length || !chain->stages[0].filter->reads_luma || chain_model(chain);
}

static bool has_strength(const struct filter *filter)
{
    for (int i = 0; i < MAX_ARGUMENTS; i++)
        if (filter->arguments[i].step)
            return true;
    return false;
}

/* False if nothing changed. */
static bool strengthen(struct stage *stage, int steps)
{
    bool changed = false;
    for (int i = 0; i < MAX_ARGUMENTS; i++) {
        const struct argument *argument = &stage->filter->arguments[i];
        if (!argument->step)
            continue;
        int most_steps = (argument->maximum - argument->minimum) / abs(argument->step) + 1;
        int value = stage->values[i] + clamp_int(steps, -most_steps, most_steps) * argument->step;
        value = clamp_int(value, argument->minimum, argument->maximum);
        changed = changed || value != stage->values[i];
        stage->values[i] = value;
    }
    return changed;
}

camsieve_status camsieve_chain_adjust(const camsieve_chain *chain, int steps,
                                      camsieve_chain **adjusted)
{
    if (adjusted)
        *adjusted = NULL;
    if (!chain || !adjusted)
        return FAIL(CAMSIEVE_ERROR_ARGUMENT, "camsieve_chain_adjust was given NULL");

    struct stage stages[CAMSIEVE_MAX_STAGES];
    struct stage *last = NULL;
    for (int i = 0; i < chain->length; i++) {
        stages[i] = chain->stages[i];
        if (has_strength(stages[i].filter))
            last = &stages[i];
    }
    if (!last)
        return FAIL(CAMSIEVE_ERROR_CHAIN, "no stage of %s has a strength", chain->text);
    if (steps && !strengthen(last, steps))
        return FAIL(CAMSIEVE_ERROR_CHAIN, "%s is at its %s", last->text,
                    steps > 0 ? "strongest" : "weakest");
    return chain_create(stages, chain->length, adjusted);
}
