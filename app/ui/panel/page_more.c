/* Views, the CUDA switches, and the way out. */
#include "ui/keys/keys.h"
#include "ui/panel/shared.h"

#include <stdio.h>
#include <string.h>

static void add_views(struct panel *panel)
{
    static const struct {
        enum view view;
        const char *name, *label;
        enum icon icon;
    } views[] = {
        {VIEW_SINGLE, "single", "Result", ICON_SINGLE},
        {VIEW_SPLIT, "split", "Compare", ICON_SPLIT},
        {VIEW_GRID, "grid", "Stages", ICON_GRID},
        {VIEW_WINDOWS, "windows", "Windows", ICON_WINDOWS},
    };
    const struct run_state *state = panel->state;
    struct form *form = &panel->form;
    form_heading(form, "View")->keys[0] = key_name_for("toggle view");
    for (int i = 0, count = G_N_ELEMENTS(views); i < count; i++) {
        struct widget *choice = form_place(
            form, WIDGET_CHOICE, form_column(form, i, count, CHOICE_HEIGHT), views[i].label);
        widget_name(choice, "view/%s", views[i].name);
        widget_submits(choice, "set view %s", views[i].name);
        choice->icon = views[i].icon;
        choice->is_on = state->settings.view == views[i].view;
    }
    form->y += CHOICE_HEIGHT + GAP;
    field_switch(panel, "Rates and timings", state->rates, "toggle rates");
    field_switch(panel, "List of keys", state->help, "toggle help");
    form->y -= GAP;
}

static void add_block_shape(struct panel *panel, bool is_disabled)
{
    enum { STEP_WIDTH = 52, STEP_HEIGHT = 28 };
    const struct settings *settings = &panel->state->settings;
    struct form *form = &panel->form;
    char label[64];
    snprintf(label, sizeof label, "Blocks of %d × %d", settings->block_width,
             settings->block_height);
    struct rect box = {form->x + form->width - 2 * STEP_WIDTH,
                       form->y + (ROW_HEIGHT - STEP_HEIGHT) / 2, STEP_WIDTH, STEP_HEIGHT};
    struct widget *row = form_row(form, WIDGET_LABEL, ROW_HEIGHT, label);
    row->box.width -= 2 * STEP_WIDTH + GAP;
    row->is_disabled = is_disabled;
    for (int steps = -1; steps <= 1; steps += 2, box.x += STEP_WIDTH) {
        struct widget *button = form_place(form, WIDGET_ICON_BUTTON, box, "");
        widget_name(button, "step block %d", steps);
        widget_submits(button, "step block %d", steps);
        button->icon = steps < 0 ? ICON_BACK : ICON_FORWARD;
        button->is_disabled = is_disabled;
    }
}

static void add_cuda(struct panel *panel)
{
    const struct settings *settings = &panel->state->settings;
    bool is_on = run_state_is_on_cuda(panel->state);
    bool is_textbook = settings->kernel == CAMSIEVE_KERNEL_TEXTBOOK;
    form_heading(&panel->form, "CUDA");
    panel->form.y -= GAP;
    field_switch(panel, "Filter on the GPU", is_on, "toggle backend");
    field_switch(panel, "Zero-copy", settings->transfer == CAMSIEVE_TRANSFER_ZERO_COPY,
                 "toggle transfer")
        ->is_disabled = !is_on;
    field_switch(panel, "Textbook kernels", is_textbook, "toggle kernel")->is_disabled = !is_on;
    add_block_shape(panel, !is_on || !is_textbook);
    panel->form.y -= GAP;
}

static void add_save_folder(struct panel *panel)
{
    char text[WIDGET_TEXT_SIZE];
    snprintf(text, sizeof text, "Saved in %s",
             strcmp(panel->save_dir, ".") == 0 ? "the folder that camsieve was started from"
                                               : panel->save_dir);
    form_heading(&panel->form, "Photos and recordings");
    form_note(&panel->form, &panel->brush, text);
}

static void build(struct panel *panel)
{
    struct form *form = &panel->form;
    add_views(panel);
    if (!panel->state->cuda_problem[0])
        add_cuda(panel);
    if (panel->save_dir)
        add_save_folder(panel);

    form->y += MARGIN + GAP;
    struct widget *button = form_row(form, WIDGET_BUTTON, ROW_HEIGHT, "Quit camsieve");
    widget_name(button, "quit");
    widget_submits(button, "quit");
    button->icon = ICON_POWER;
}

const struct page more_page = {"more", "More", ICON_MORE, build};
