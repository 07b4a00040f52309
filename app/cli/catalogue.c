#include "cli/catalogue.h"

#include "base/json.h"
#include "base/message.h"
#include "camsieve_private.h"
#include "cli/help.h"
#include "command/typed_chain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PRESET_KEYS = 9 };

/* ---- Filters ---- */

static json_t *filter_json(const camsieve_filter *filter)
{
    json_t *arguments = json_array();
    const camsieve_argument *argument;
    for (int i = 0; (argument = camsieve_filter_argument(filter, i)); i++)
        json_append(&arguments, json_pack("{s:s, s:s, s:s?}", "name", argument->name, "range",
                                          argument->range, "default", argument->default_value));
    return json_pack("{s:s, s:s, s:s, s:s, s:s, s:o}", "name", filter->name, "kind", filter->kind,
                     "title", filter->title, "usage", filter->usage, "help", filter->help,
                     "arguments", arguments);
}

static void print_filter(const camsieve_filter *filter)
{
    help_describe(printf("  %s", filter->usage), filter->help);
    const camsieve_argument *argument;
    for (int i = 0; (argument = camsieve_filter_argument(filter, i)); i++) {
        int used = printf("%*s  %s: %s", HELP_COLUMN, "", argument->name, argument->range);
        if (argument->default_value) {
            char usual[LINE_COLUMNS];
            if (used + snprintf(usual, sizeof usual, ", default %s", argument->default_value) >
                LINE_COLUMNS)
                printf(",\n%*s   %s", HELP_COLUMN, "", usual + 1);
            else
                fputs(usual, stdout);
        }
        putchar('\n');
    }
}

/* The engine lists the filters of one kind together. */
static void print_filters(void)
{
    const camsieve_filter *filter;
    for (int i = 0; (filter = camsieve_filter_at(i)); i++) {
        if (i == 0 || strcmp(filter->kind, camsieve_filter_at(i - 1)->kind) != 0)
            printf("%s%s:\n", i ? "\n" : "", filter->kind);
        print_filter(filter);
    }
}

bool list_filters(bool as_json)
{
    if (!as_json) {
        print_filters();
        return true;
    }
    json_t *filters = json_array();
    for (int i = 0; camsieve_filter_at(i); i++)
        json_append(&filters, filter_json(camsieve_filter_at(i)));
    return json_print(filters);
}

/* ---- Presets ---- */

static json_t *preset_json(int index)
{
    const camsieve_preset *preset = preset_at(index);
    char *chain = typed_chain_from_filters(preset->chain);
    if (!chain)
        return NULL;
    json_t *json = json_pack("{s:o, s:o, s:o, s:o}", "name", json_from_text(preset->name), "chain",
                             json_from_text(chain), "help", json_from_text(preset->help), "key",
                             index < PRESET_KEYS ? json_sprintf("%d", index + 1) : json_null());
    free(chain);
    return json;
}

static bool print_presets(void)
{
    const camsieve_preset *preset;
    for (int i = 0; (preset = preset_at(i)); i++) {
        char *chain = typed_chain_from_filters(preset->chain);
        if (!chain) {
            message("cannot list the presets: out of memory");
            return false;
        }
        printf("%c  %-10s %s\n", i < PRESET_KEYS ? '1' + i : ' ', preset->name, preset->help);
        printf("   %-10s   %s\n", "", chain);
        free(chain);
    }
    return true;
}

bool list_presets(bool as_json)
{
    if (!as_json)
        return print_presets();
    json_t *presets = json_array();
    for (int i = 0; i < preset_count(); i++)
        json_append(&presets, preset_json(i));
    return json_print(presets);
}
