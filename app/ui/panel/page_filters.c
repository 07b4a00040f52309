/* The chain's stages, each on a card with its arguments. */
#include "ui/keys/keys.h"
#include "ui/panel/shared.h"

#include <stdio.h>

enum { TITLE_HEIGHT = 28 };

static void open_catalogue(struct panel *panel, const struct widget *button)
{
    (void)button;
    panel_open_page(panel, &catalogue_page);
}

/* Asked twice, it would also take the stage that has moved up to this number. */
static void remove_stage(struct panel *panel, const struct widget *button)
{
    if (!sender_awaits(panel->sender, button->command))
        sender_submit(panel->sender, button->command);
}

static struct rect add_stage(struct panel *panel, int stage, const camsieve_filter *filter)
{
    struct form *form = &panel->form;
    char id[48], toggle[48];
    snprintf(id, sizeof id, "stage/%d/%s", stage, filter->name);
    snprintf(toggle, sizeof toggle, "toggle stage %s", filter->name);
    form->y += GAP;
    int card = form_begin_card(form, COLOUR_CARD);

    struct rect corner = {form->x + form->width - TITLE_HEIGHT + 4, form->y, TITLE_HEIGHT,
                          TITLE_HEIGHT};
    struct widget *title = form_row(form, WIDGET_HEADING, TITLE_HEIGHT, filter->name);
    widget_capitalise(title);
    title->box.width -= TITLE_HEIGHT;
    title->keys[0] = key_name_for(toggle);
    struct widget *button = form_place(form, WIDGET_ICON_BUTTON, corner, "");
    widget_name(button, "%s/remove", id);
    widget_submits(button, "remove stage %d", stage);
    button->icon = ICON_TRASH;
    button->act = remove_stage;

    form_note(form, &panel->brush, filter->help);
    arguments_add(panel, id, stage);
    return form_end_card(form, card);
}

static void build(struct panel *panel)
{
    struct form *form = &panel->form;
    const camsieve_chain *chain = panel->state->settings.chain;
    int length = camsieve_chain_length(chain);
    form->y += MARGIN;
    struct widget *button = form_row(form, WIDGET_BUTTON, ROW_HEIGHT, "Add a filter");
    widget_name(button, "add");
    button->icon = ICON_PLUS;
    button->act = open_catalogue;
    form->y += GAP;

    struct rect added = {0};
    for (int stage = 1; stage <= length; stage++) {
        const camsieve_filter *filter = camsieve_chain_stage_filter(chain, stage);
        struct rect card = add_stage(panel, stage, filter);
        if (filter == panel->added.filter && length > panel->added.length_before)
            added = card;
    }
    if (added.height) {
        panel_reveal(panel, added);
        panel->added.filter = NULL;
    }

    form->y += length ? PADDING : GAP;
    if (!length) {
        form_note(form, &panel->brush,
                  "The picture is unfiltered. Filters that you add, and those of a look or a "
                  "background, appear here in the order in which they run.");
        return;
    }
    struct widget *hint = form_row(form, WIDGET_LABEL, LINE_HEIGHT, "Last filter stronger, weaker");
    hint->colour = COLOUR_MUTED;
    hint->keys[0] = key_name_for("step strength 1");
    hint->keys[1] = key_name_for("step strength -1");
}

const struct page filters_page = {"filters", "Filters", ICON_FILTERS, build};
