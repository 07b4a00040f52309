#include "ui/gestures.h"

#include "base/clock.h"
#include "ui/draw/layout.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define BUTTON_STAYS_NS (2 * NS_PER_S)
#define BUTTON_FADES_NS (300 * NS_PER_MS)

/* Four notches of the wheel double the zoom. A click that wobbles by less is no drag. */
enum { STEPS_TO_DOUBLE = 4, MAX_ZOOM_STEPS = 16, LEAST_DRAG_PX = 4 };

/* ---- Commands ---- */

static void submit(const struct gestures *gestures, const char *text, reply_handler on_reply)
{
    struct command command;
    if (command_parse(text, &command))
        controller_submit(gestures->dock->controller, &command, on_reply, NULL);
}

/* The toolkit sets the user's locale, whose decimal mark may be a comma. */
static void append_number(char *text, size_t size, double number)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_strlcat(text, " ", size);
    g_strlcat(text, g_ascii_formatd(digits, sizeof digits, "%.5f", number), size);
}

void gestures_flush(struct gestures *gestures)
{
    if (gestures->zoom_steps) {
        char text[128] = "zoom";
        append_number(text, sizeof text, exp2((double)gestures->zoom_steps / STEPS_TO_DOUBLE));
        append_number(text, sizeof text, gestures->zoom_x);
        append_number(text, sizeof text, gestures->zoom_y);
        gestures->zoom_steps = 0;
        submit(gestures, text, reply_show);
    }
    if (gestures->pan_x != 0 || gestures->pan_y != 0) {
        char text[128] = "pan";
        append_number(text, sizeof text, CLAMP(gestures->pan_x, -1, 1));
        append_number(text, sizeof text, CLAMP(gestures->pan_y, -1, 1));
        gestures->pan_x = gestures->pan_y = 0;
        submit(gestures, text, reply_show);
    }
}

/* ---- The parts ---- */

static void use_panel(struct gestures *gestures, const struct input *input, struct rect panel)
{
    struct input inside = *input;
    inside.x -= panel.x;
    inside.y -= panel.y;
    if (input->kind == INPUT_PRESS)
        gestures_flush(gestures);
    dock_take_input(gestures->dock, &inside);
}

static void turn_wheel(struct gestures *gestures, const struct input *input, struct rect result)
{
    gestures->zoom_steps =
        CLAMP(gestures->zoom_steps + input->wheel, -MAX_ZOOM_STEPS, MAX_ZOOM_STEPS);
    gestures->zoom_x = CLAMP((input->x + 0.5 - result.x) / result.width, 0, 1);
    gestures->zoom_y = CLAMP((input->y + 0.5 - result.y) / result.height, 0, 1);
}

static void drag(struct gestures *gestures, const struct input *input, struct rect result)
{
    const int across = input->x - gestures->drag_x, down = input->y - gestures->drag_y;
    gestures->is_panning |= abs(across) + abs(down) >= LEAST_DRAG_PX;
    if (!gestures->is_panning)
        return;
    gestures->pan_x += (double)across / result.width;
    gestures->pan_y += (double)down / result.height;
    gestures->drag_x = input->x;
    gestures->drag_y = input->y;
}

static void use_result(struct gestures *gestures, const struct input *input, struct rect result)
{
    if (result.width == 0 || result.height == 0)
        return;
    if (input->kind == INPUT_WHEEL) {
        turn_wheel(gestures, input, result);
    } else if (input->kind == INPUT_PRESS) {
        gestures->drag_x = input->x;
        gestures->drag_y = input->y;
        gestures->is_panning = false;
    } else if (input->kind == INPUT_MOTION && gestures->pressed == ON_RESULT) {
        drag(gestures, input, result);
    }
}

static enum pointer_part part_at(const struct input *input, const struct pointer_places *places)
{
    if (input->kind == INPUT_LEAVE)
        return ON_NOTHING;
    if (rect_contains(places->panel, input->x, input->y))
        return ON_PANEL;
    if (rect_contains(places->button, input->x, input->y) && input->kind != INPUT_WHEEL)
        return ON_BUTTON;
    return rect_contains(places->result, input->x, input->y) ? ON_RESULT : ON_NOTHING;
}

void gestures_take(struct gestures *gestures, const struct input *input,
                   const struct pointer_places *places)
{
    const enum pointer_part under = part_at(input, places);
    if (input->kind == INPUT_PRESS) {
        gestures->is_down = true;
        gestures->pressed = under;
    }
    const enum pointer_part used = gestures->is_down ? gestures->pressed : under;
    if (used == ON_PANEL)
        use_panel(gestures, input, places->panel);
    else if (used == ON_RESULT)
        use_result(gestures, input, places->result);
    else if (used == ON_BUTTON && under == ON_BUTTON && input->kind == INPUT_RELEASE)
        submit(gestures, "set panel on", reply_show);

    if (input->kind == INPUT_RELEASE) {
        gestures->is_down = false;
        gestures->pressed = ON_NOTHING;
    }
    const enum pointer_part hovered = gestures->is_down ? used : under;
    if (gestures->hovered == ON_PANEL && hovered != ON_PANEL)
        dock_take_input(gestures->dock, &(struct input){.kind = INPUT_LEAVE});
    gestures->hovered = hovered;
    gestures->window = places->window;
    if (input->kind == INPUT_MOTION || input->kind == INPUT_LEAVE)
        gestures->moved_ns = input->kind == INPUT_MOTION ? clock_now_ns() : 0;
}

double gestures_button_opacity(const struct gestures *gestures, int64_t now_ns)
{
    if (!gestures->moved_ns)
        return 0;
    if (gestures->hovered == ON_BUTTON)
        return 1;
    int64_t left_ns = gestures->moved_ns + BUTTON_STAYS_NS + BUTTON_FADES_NS - now_ns;
    return CLAMP((double)left_ns / BUTTON_FADES_NS, 0, 1);
}
