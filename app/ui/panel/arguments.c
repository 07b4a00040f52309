/* A field for each argument of a stage, from what the table of filters says of it. */
#include "ui/panel/shared.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct argument {
    int stage, index;
    const camsieve_filter *filter;
    const camsieve_argument *info;
    struct camsieve_argument_scale scale;
    char id[WIDGET_ID_SIZE], label[32], prefix[64];
    char value[PATH_MAX];
};

static void describe(struct argument *argument, const struct panel *panel, int stage, int index)
{
    static const char *const long_names[][2] = {
        {"W", "Width"}, {"H", "Height"}, {"X", "Across (X)"}, {"Y", "Down (Y)"}, {"T", "Level"}};
    const camsieve_chain *chain = panel->state->settings.chain;
    argument->stage = stage;
    argument->index = index;
    argument->filter = camsieve_chain_stage_filter(chain, stage);
    argument->info = camsieve_filter_argument(argument->filter, index);
    argument->scale = camsieve_filter_argument_scale(argument->filter, index);
    camsieve_chain_stage_argument(chain, stage, index, argument->value, sizeof argument->value);

    const char *name = argument->info->name;
    snprintf(argument->prefix, sizeof argument->prefix, "set argument %d %s ", stage, name);
    g_strlcpy(argument->label, name, sizeof argument->label);
    for (char *at = argument->label + 1; *at; at++)
        *at = g_ascii_tolower(*at);
    for (size_t i = 0; i < G_N_ELEMENTS(long_names); i++)
        if (strcmp(name, long_names[i][0]) == 0)
            g_strlcpy(argument->label, long_names[i][1], sizeof argument->label);
}

/* ---- Numbers ---- */

/* A crop's width and X must fit the frame together, as must its height and Y. */
static double taken_by_partner(const struct panel *panel, const struct argument *argument)
{
    if (strcmp(argument->filter->name, "crop") != 0)
        return 0;
    char value[16];
    camsieve_chain_stage_argument(panel->state->settings.chain, argument->stage,
                                  (argument->index + 2) % 4, value, sizeof value);
    return g_ascii_strtod(value, NULL); /* 0 for auto */
}

static struct range range_of(const struct panel *panel, const struct argument *argument,
                             double value)
{
    bool is_decimal = argument->scale.kind == CAMSIEVE_ARGUMENT_DECIMAL;
    struct range range = {argument->scale.minimum, argument->scale.maximum, is_decimal ? 0.01 : 1,
                          false};
    struct size input = panel->state->status.input_size;
    int side = strpbrk(argument->info->name, "HY") ? input.height : input.width;
    if (range.maximum >= CAMSIEVE_MAX_SIDE - 1 && side) {
        /* A place or a length in the frame: nearly all that the table allows would lie outside. */
        range.maximum = fmax(side - taken_by_partner(panel, argument), fmax(value, range.minimum));
    } else if (range.minimum > 0 && range.maximum != 100) {
        /* Factors and windows act by their ratios, which percentages do not. */
        range.is_logarithmic = range.maximum >= 16 * range.minimum;
    }
    return range;
}

static void add_slider(struct panel *panel, const struct argument *argument)
{
    struct form *form = &panel->form;
    const char *usual = argument->info->default_value;
    bool is_auto = strcmp(argument->value, "auto") == 0;
    double value = g_ascii_strtod(argument->value, NULL);
    struct range range = range_of(panel, argument, value);
    if (!usual || strcmp(usual, "auto") != 0) {
        field_slider(panel, argument->id, argument->label, range, value, argument->prefix);
        return;
    }

    enum { AUTO_WIDTH = 56, AUTO_HEIGHT = 28 };
    struct rect box = {form->x + form->width - AUTO_WIDTH, form->y + 10, AUTO_WIDTH, AUTO_HEIGHT};
    struct widget *slider =
        field_slider(panel, argument->id, argument->label, range,
                     is_auto ? range_value(&range, 0.5) : value, argument->prefix);
    slider->box.width -= AUTO_WIDTH + PADDING;
    widget_detail(slider, "%s", is_auto ? "auto" : "");
    struct widget *button = form_place(form, WIDGET_BUTTON, box, "Auto");
    widget_name(button, "%s/auto", argument->id);
    widget_submits(button, "%sauto", argument->prefix);
    button->is_on = is_auto;
}

/* ---- Words ---- */

static void add_menu(struct panel *panel, const struct argument *argument)
{
    struct menu menu = field_menu(panel, argument->id, argument->label, argument->value, false);
    char word[32];
    for (int i = 0; menu.is_open && camsieve_filter_argument_choice(
                                        argument->filter, argument->index, i, word, sizeof word);
         i++) {
        bool is_chosen = strcmp(word, argument->value) == 0;
        widget_submits(field_option(panel, &menu, word, word, is_chosen), "%s%s", argument->prefix,
                       word);
    }
    field_end_menu(panel, &menu);
}

/* ---- Colours and files ---- */

enum { MOST_ARGUMENTS = 16 }; /* to pack a stage and an index into a widget's number */

static void choose_file(struct panel *panel, const struct widget *row)
{
    const camsieve_chain *chain = panel->state->settings.chain;
    int stage = row->number / MOST_ARGUMENTS, index = row->number % MOST_ARGUMENTS;
    struct argument argument;
    /* The chain may have changed since the row was made. */
    if (!camsieve_filter_argument(camsieve_chain_stage_filter(chain, stage), index))
        return;
    describe(&argument, panel, stage, index);
    chooser_open(panel, argument.scale.kind,
                 field_is_colour(argument.value) ? NULL : argument.value, row->command, false);
}

static void add_file(struct panel *panel, const struct argument *argument, const char *label,
                     const char *path)
{
    struct widget *row = field_file(panel, argument->id, label, path);
    widget_submits(row, "%s", argument->prefix);
    row->act = choose_file;
    row->number = argument->stage * MOST_ARGUMENTS + argument->index;
}

static void add_colour(struct panel *panel, const struct argument *argument)
{
    struct form *form = &panel->form;
    bool is_key = argument->scale.kind == CAMSIEVE_ARGUMENT_COLOUR;
    form_row(form, WIDGET_LABEL, LINE_HEIGHT, argument->label);
    form->y += GAP;
    field_swatches(panel, argument->id, is_key ? PALETTE_KEY : PALETTE_BACKDROP, argument->value,
                   argument->prefix);
    form->y += is_key ? 4 : PADDING;
    if (!is_key)
        add_file(panel, argument, "Picture or video",
                 field_is_colour(argument->value) ? "" : argument->value);
}

void arguments_add_one(struct panel *panel, const char *id, int stage, int index)
{
    struct argument argument;
    describe(&argument, panel, stage, index);
    snprintf(argument.id, sizeof argument.id, "%s/%s", id, argument.info->name);
    panel->form.y += GAP;
    switch (argument.scale.kind) {
    case CAMSIEVE_ARGUMENT_WHOLE:
    case CAMSIEVE_ARGUMENT_DECIMAL:
        add_slider(panel, &argument);
        break;
    case CAMSIEVE_ARGUMENT_CHOICE:
        add_menu(panel, &argument);
        break;
    case CAMSIEVE_ARGUMENT_COLOUR:
    case CAMSIEVE_ARGUMENT_COLOUR_OR_PICTURE:
        add_colour(panel, &argument);
        break;
    case CAMSIEVE_ARGUMENT_CUBE:
    case CAMSIEVE_ARGUMENT_OVERLAY:
        add_file(panel, &argument, argument.label, argument.value);
        break;
    }
}

void arguments_add(struct panel *panel, const char *id, int stage)
{
    const camsieve_filter *filter =
        camsieve_chain_stage_filter(panel->state->settings.chain, stage);
    for (int index = 0; camsieve_filter_argument(filter, index); index++)
        arguments_add_one(panel, id, stage, index);
}
