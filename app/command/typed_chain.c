#include "command/typed_chain.h"

#include "base/message.h"
#include "base/suggest.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"

struct typed_stage {
    const char *text; /* up to its comma, without the spaces before it */
    size_t length, name_length;
    char name[81]; /* enough of it to tell a filter, and for a message */
};

/* False past the last stage, when *rest is NULL. */
static bool next_stage(const char **rest, struct typed_stage *stage)
{
    if (!*rest)
        return false;
    const char *text = *rest + strspn(*rest, SPACES), *end = text;
    while (*end && *end != ',')
        end += *end == '\\' && end[1] ? 2 : 1;
    *rest = *end ? end + 1 : NULL;

    size_t name_length = strcspn(text, ",=");
    while (name_length > 0 && strchr(SPACES, text[name_length - 1]))
        name_length--;
    *stage = (struct typed_stage){text, (size_t)(end - text), name_length, ""};
    snprintf(stage->name, sizeof stage->name, "%.*s", (int)name_length, text);
    return true;
}

/* What follows the `=`; NULL for a bare name. */
static const char *arguments_of(const struct typed_stage *stage)
{
    const char *equals = memchr(stage->text, '=', stage->length);
    return equals ? equals + 1 : NULL;
}

static const camsieve_preset *preset_named_like(const struct typed_stage *stage,
                                                const camsieve_preset *except)
{
    return preset_find_other(stage->text, stage->name_length, except);
}

static const camsieve_preset *preset_of(const struct typed_stage *stage,
                                        const camsieve_preset *definition)
{
    return arguments_of(stage) ? NULL : preset_named_like(stage, definition);
}

const camsieve_preset *typed_chain_next_preset(const char **rest, const camsieve_preset *definition)
{
    const camsieve_preset *preset = NULL;
    for (struct typed_stage stage; !preset && next_stage(rest, &stage);)
        preset = preset_of(&stage, definition);
    return preset;
}

char *typed_chain_from_filters(const char *filters)
{
    char *typed = malloc(strlen(filters) + CAMSIEVE_MAX_STAGES + 1), *end = typed;
    for (struct typed_stage stage; typed && next_stage(&filters, &stage);) {
        end = mempcpy(end, stage.text, stage.length);
        if (preset_of(&stage, NULL))
            *end++ = '=';
        *end++ = filters ? ',' : '\0';
    }
    return typed;
}

char *typed_chain_without(const char *filters, bool (*is_left_out)(const char *name))
{
    char *rest = malloc(strlen(filters) + sizeof "none"), *end = rest;
    if (!rest)
        return NULL;
    for (struct typed_stage stage; next_stage(&filters, &stage);) {
        if (is_left_out(stage.name))
            continue;
        if (end > rest)
            *end++ = ',';
        end = mempcpy(end, stage.text, stage.length);
    }
    stpcpy(end, end > rest ? "" : "none");
    return rest;
}

/* ---- Expanding ---- */

static enum status lack_memory(void)
{
    message("out of memory");
    return STATUS_FAILED;
}

/* For a stage that is not a preset. A name that is missing, has an escape, or is the rest of a
 * decimal number is left to the engine. */
static bool check_name(const struct typed_stage *stage, const camsieve_preset *definition)
{
    if (!*stage->name || strchr(stage->name, '\\') || camsieve_is_filter_name(stage->name))
        return true;
    const camsieve_preset *preset = preset_named_like(stage, definition);
    if (preset) {
        message("'%s' is a preset, and takes no argument; --list-presets shows its stages",
                preset->name);
        return false;
    }
    if (preset_named_like(stage, NULL)) {
        message("a preset cannot use itself, and no filter is called '%s'; see --list-filters",
                stage->name);
        return false;
    }
    struct suggestion nearest = {.typed = stage->name};
    suggestion_offer_filters(&nearest);
    for (int i = 0; (preset = preset_at(i)); i++)
        if (preset != definition)
            suggestion_offer(&nearest, preset->name);
    if (isdigit((unsigned char)*stage->name) && !nearest.name[0])
        return true;
    message("no filter or preset is called '%s'%s See --list-filters and --list-presets",
            stage->name, suggestion_question(&nearest, "."));
    return false;
}

/* Whether it is `mirror=`, for the filter that a preset hides. */
static bool only_marks_filter(const struct typed_stage *stage)
{
    const char *arguments = arguments_of(stage);
    return arguments && arguments + strspn(arguments, SPACES) == stage->text + stage->length &&
           preset_named_like(stage, NULL);
}

/* A stage that is wrong comes back as it is. NULL if out of memory. */
static char *filter_text(const struct typed_stage *stage, struct chain_origin origin)
{
    char *text =
        strndup(stage->text, only_marks_filter(stage) ? stage->name_length : stage->length);
    char *canonical = text ? camsieve_chain_relocate(text, origin.locate, origin.user) : NULL;
    free(text);
    return canonical;
}

struct expansion {
    char *text; /* NULL until it has a stage */
    int length;
};

/* The limit is checked here, so that presets which multiply each other stop early. */
static enum status add_filters(struct expansion *expansion, const char *filters, const char *name)
{
    if (strcmp(filters, "none") == 0)
        return STATUS_OK;
    const char *rest = filters;
    for (struct typed_stage stage; next_stage(&rest, &stage);)
        expansion->length++;
    if (expansion->length > CAMSIEVE_MAX_STAGES) {
        message("'%s' brings the chain to %d stages, and the limit is %d", name, expansion->length,
                CAMSIEVE_MAX_STAGES);
        return STATUS_USAGE;
    }
    char *before = expansion->text, *joined;
    if (asprintf(&joined, "%s%s%s", before ? before : "", before ? "," : "", filters) < 0)
        return lack_memory();
    free(before);
    expansion->text = joined;
    return STATUS_OK;
}

static enum status add_stage(struct expansion *expansion, const struct typed_stage *stage,
                             struct chain_origin origin)
{
    const camsieve_preset *preset = preset_of(stage, origin.definition);
    if (preset)
        return add_filters(expansion, preset->chain, preset->name);
    if (!check_name(stage, origin.definition))
        return STATUS_USAGE;
    char *filter = filter_text(stage, origin);
    if (!filter)
        return lack_memory();
    camsieve_status checked = camsieve_chain_check(filter);
    enum status status = checked == CAMSIEVE_ERROR_MEMORY ? STATUS_FAILED : STATUS_USAGE;
    if (checked == CAMSIEVE_OK)
        status = add_filters(expansion, filter, stage->name);
    else
        message("%s", camsieve_last_error());
    free(filter);
    return status;
}

enum status typed_chain_expand(const char *text, struct chain_origin origin, char **filters)
{
    struct expansion expansion = {0};
    enum status status = STATUS_OK;
    for (struct typed_stage stage; status == STATUS_OK && next_stage(&text, &stage);)
        status = add_stage(&expansion, &stage, origin);
    *filters = NULL;
    if (status != STATUS_OK) {
        free(expansion.text);
        return status;
    }
    *filters = expansion.text ? expansion.text : strdup("none");
    return *filters ? STATUS_OK : lack_memory();
}
