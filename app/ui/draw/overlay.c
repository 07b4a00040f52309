#include "ui/draw/overlay.h"

#include "ui/draw/badges.h"
#include "ui/draw/colours.h"
#include "ui/draw/layout.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* At 96 dpi. */
enum { MARGIN = 8, LABEL_ROW = 34, LONGEST_LINE = 760 };

/* Where a badge lies in its area, in halves of the room to spare. */
enum side { START, MIDDLE, END };

/* Everything that decides a badge's look, but for the scale. */
struct badge {
    enum { TEXT, MARK, HINT, BUTTON, COUNTDOWN, HELP } kind;
    const char *text;
    unsigned number; /* a mark's colour; whatever else the kind's function takes */
    struct size room;
};

/* In a window that is larger than 1280x720 at 96 dpi, which is watched from further away, badges
 * grow by up to half. They do so in steps, or each size of a resize would draw them anew. */
static double scale_of(const struct overlay_target *target)
{
    double room = MIN(target->bitmap.width / 1280.0, target->bitmap.height / 720.0);
    return target->scale * CLAMP(floor(4 * room / target->scale) / 4, 1, 1.5);
}

static cairo_t *draw_badge(struct badge badge, double scale)
{
    switch (badge.kind) {
    case TEXT:
        return badge_text(badge.text, scale, badge.room.width);
    case MARK:
        return badge_mark(badge.text, badge.number, scale);
    case HINT:
        return badge_hint(scale);
    case BUTTON:
        return badge_button(badge.number, scale);
    case COUNTDOWN:
        return badge_countdown((int)badge.number, badge.room.height);
    default:
        return badge_help(badge.number, scale, badge.room);
    }
}

/* NULL if there is nothing to draw, or no memory. */
static const struct sprite *sprite_for(struct overlay_target *target, struct badge badge)
{
    if (!target->sprites || (badge.text && !*badge.text))
        return NULL;
    const double scale = scale_of(target);
    char key[SPRITE_KEY_SIZE];
    snprintf(key, sizeof key, "%d %u %dx%d %d %d %s", badge.kind, badge.number, badge.room.width,
             badge.room.height, (int)(100 * scale), target->bitmap.channels,
             badge.text ? badge.text : "");
    struct sprite *sprite = sprite_cache_find(target->sprites, key);
    if (sprite->added.pixels ||
        sprite_finish(sprite, draw_badge(badge, scale), target->bitmap.channels))
        return sprite;
    target->has_failed = true;
    return NULL;
}

static int margin_px(const struct overlay_target *target)
{
    return (int)(MARGIN * scale_of(target));
}

static struct rect place_of(const struct overlay_target *target, const struct sprite *sprite,
                            struct rect area, enum side across, enum side down)
{
    const int margin = margin_px(target);
    struct rect place = {.width = sprite->added.width, .height = sprite->added.height};
    place.x = area.x + margin + (area.width - 2 * margin - place.width) * (int)across / 2;
    place.y = area.y + margin + (area.height - 2 * margin - place.height) * (int)down / 2;
    return place;
}

/* Returns the height that the badge has taken from the area. */
static int put(struct overlay_target *target, struct badge badge, struct rect area,
               enum side across, enum side down)
{
    const struct sprite *sprite = sprite_for(target, badge);
    if (!sprite)
        return 0;
    struct rect place = place_of(target, sprite, area, across, down);
    sprite_blend(sprite, &target->bitmap, place.x, place.y, SPRITE_OPAQUE);
    return place.height + margin_px(target);
}

static struct badge text_badge(const struct overlay_target *target, const char *text)
{
    int room_px =
        MIN(target->bitmap.width - 2 * margin_px(target), (int)(LONGEST_LINE * scale_of(target)));
    return (struct badge){TEXT, text, .room = {room_px, 0}};
}

static struct badge mark_badge(const char *text, uint32_t colour)
{
    return (struct badge){MARK, text, .number = colour};
}

static struct rect whole_of(const struct overlay_target *target)
{
    return (struct rect){0, 0, target->bitmap.width, target->bitmap.height};
}

struct rect overlay_button_place(struct overlay_target *target)
{
    const struct sprite *sprite = sprite_for(target, (struct badge){.kind = BUTTON});
    return sprite ? place_of(target, sprite, whole_of(target), END, MIDDLE) : (struct rect){0};
}

static void put_button(struct overlay_target *target, const struct overlay *overlay)
{
    const struct sprite *sprite =
        sprite_for(target, (struct badge){BUTTON, .number = overlay->button_is_hovered});
    if (!sprite)
        return;
    struct rect place = place_of(target, sprite, whole_of(target), END, MIDDLE);
    sprite_blend(sprite, &target->bitmap, place.x, place.y, overlay->button_opacity);
}

static void put_marks(struct overlay_target *target, const struct overlay *overlay)
{
    struct rect corner = whole_of(target);
    corner.y += put(target, mark_badge(overlay->recording, COLOUR_LIVE), corner, END, START);
    corner.y += put(target, mark_badge(overlay->state, COLOUR_WARNING), corner, END, START);
    if (overlay->hint)
        put(target, (struct badge){.kind = HINT}, corner, END, START);
}

void overlay_draw(struct overlay_target *target, const struct overlay *overlay, struct rect result,
                  bool has_labels)
{
    const struct rect whole = whole_of(target);
    const int margins = 2 * margin_px(target);
    struct rect above_labels = whole;
    if (has_labels && result.height) /* it is in the lowest row */
        above_labels.height = result.y + result.height - (int)(LABEL_ROW * scale_of(target));

    put_marks(target, overlay);
    if (overlay->help) {
        struct size room = {whole.width - margins, whole.height - margins};
        put(target, (struct badge){HELP, NULL, overlay->lacking, room}, whole, MIDDLE, MIDDLE);
    } else {
        put(target, text_badge(target, overlay->rates), whole, START, START);
        put(target, text_badge(target, overlay->waiting), whole, MIDDLE, MIDDLE);
    }
    if (overlay->countdown && result.height) {
        struct size disc = {0, MAX(MIN(result.width, result.height) * 2 / 5, 8)};
        put(target, (struct badge){COUNTDOWN, NULL, (unsigned)overlay->countdown, disc}, result,
            MIDDLE, MIDDLE);
    }
    put(target, text_badge(target, overlay->notice), above_labels, MIDDLE, END);
    if (overlay->button_opacity)
        put_button(target, overlay);
}

void overlay_draw_label(struct overlay_target *target, const char *label, bool is_output,
                        struct rect pane)
{
    put(target, mark_badge(label, COLOUR_TEXT), pane, START, END);
    put(target, mark_badge(is_output ? "OUTPUT" : "", COLOUR_TEXT), pane, END, END);
}

bool overlay_equal(const struct overlay *a, const struct overlay *b)
{
    return !strcmp(a->waiting, b->waiting) && !strcmp(a->notice, b->notice) &&
           !strcmp(a->rates, b->rates) && !strcmp(a->recording, b->recording) &&
           !strcmp(a->state, b->state) && a->hint == b->hint && a->help == b->help &&
           (!a->help || a->lacking == b->lacking) && a->marks_output == b->marks_output &&
           a->countdown == b->countdown && a->button_opacity == b->button_opacity &&
           a->button_is_hovered == b->button_is_hovered;
}

bool overlay_is_blank(const struct overlay *overlay)
{
    return overlay_equal(overlay, &(struct overlay){.marks_output = overlay->marks_output});
}

bool overlay_has_colour(const struct overlay *overlay)
{
    return overlay->recording[0] || overlay->state[0] || overlay->hint || overlay->help ||
           overlay->countdown || overlay->button_opacity;
}

struct overlay overlay_marks_only(const struct overlay *overlay)
{
    struct overlay marks = *overlay;
    marks.notice[0] = marks.rates[0] = '\0';
    marks.hint = marks.help = false;
    return marks;
}
