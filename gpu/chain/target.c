#include "chain/target.h"

#include "filters/recipes/recipes.h"

struct rectangle {
    int x, y, width, height;
};

/* The `shown` part of the picture is scaled into `place`, in a result of this size. */
struct layout {
    int width, height;
    struct rectangle shown, place;
};

static struct layout lay_out(camsieve_shape picture, const camsieve_target *target)
{
    int width = target->width ? target->width : picture.width;
    int height = target->height ? target->height : picture.height;
    struct rectangle shown = {0, 0, picture.width, picture.height};
    struct rectangle place = {0, 0, width, height};
    bool is_wider = picture.width * height > picture.height * width;
    if (target->fit == CAMSIEVE_FIT_COVER) {
        shown.width = clamp_int(picture.height * width / height, 1, picture.width);
        shown.height = clamp_int(picture.width * height / width, 1, picture.height);
        shown.x = (picture.width - shown.width) / 2;
        shown.y = (picture.height - shown.height) / 2;
    } else if (target->fit != CAMSIEVE_FIT_STRETCH && is_wider) {
        place.height = scaled_side(picture.height, width, picture.width);
    } else if (target->fit != CAMSIEVE_FIT_STRETCH) {
        place.width = scaled_side(picture.width, height, picture.height);
    }
    if (target->fit == CAMSIEVE_FIT_INSIDE) {
        width = place.width;
        height = place.height;
    }
    place.x = (width - place.width) / 2 & ~1;
    place.y = (height - place.height) / 2 & ~1;
    return (struct layout){width + (target->even && width % 2),
                           height + (target->even && height % 2), shown, place};
}

static bool has_size(struct rectangle rectangle, int width, int height)
{
    return rectangle.width == width && rectangle.height == height;
}

static void crop_and_scale(struct planner *planner, const struct layout *layout)
{
    struct image shape = planner_pixels(planner);
    struct rectangle shown = layout->shown;
    if (!has_size(shown, shape.width, shape.height))
        planner_remap(planner, (struct remap){shown.x, shown.y, .right_dx = 1, .down_dy = 1},
                      shown.width, shown.height);
    add_scale(planner, layout->place.width, layout->place.height);
}

/* The current picture's samples mean `from`, whatever its format says. */
static void add_pack(struct planner *planner, struct colours from, struct colours to,
                     const struct layout *layout)
{
    struct pack pack = pack_between(from, to);
    pack.x = layout->place.x;
    pack.y = layout->place.y;
    pack.width = layout->place.width;
    pack.height = layout->place.height;
    planner_add(planner, PASS_PACK, (union pass_parameters){.pack = pack},
                (struct image){to.format, layout->width, layout->height, .planes = {0}});
    planner_picture(planner)->matrix = to.matrix;
    planner_picture(planner)->range = to.range;
}

/* Turning and scaling treat three channels alike, whatever they mean. So YUV goes through them
 * with each pixel's Y, U and V in the places of B, G and R. */
static void spread_yuv(struct planner *planner)
{
    const struct colours as_they_are = {CAMSIEVE_FORMAT_BGR, .range = CAMSIEVE_RANGE_FULL};
    const struct image *stored = &planner_picture(planner)->shape;
    const struct layout whole = {stored->width, stored->height,
                                 .place = {0, 0, stored->width, stored->height}};
    add_pack(planner, as_they_are, as_they_are, &whole);
    planner_turn(planner, planner->plan->job.turn);
}

static bool are_alike(struct colours a, struct colours b)
{
    return a.format == b.format && a.range == b.range &&
           (a.matrix == b.matrix || !format_is_yuv(a.format));
}

/* Bring the current picture to the size of its place. Returns what its samples then mean. */
static struct colours prepare_samples(struct planner *planner, struct colours to,
                                      const struct layout *layout)
{
    camsieve_shape shape = planner_shape(planner);
    struct colours from = picture_colours(planner_picture(planner));
    bool stays_put = has_size(layout->shown, shape.width, shape.height) &&
                     has_size(layout->place, shape.width, shape.height) &&
                     !(planner->current == INPUT_PICTURE && planner->plan->job.turn);
    bool has_luma = format_is_yuv(from.format) || from.format == CAMSIEVE_FORMAT_GREY;
    if (stays_put && has_luma && format_is_yuv(to.format))
        return from;

    if (format_is_yuv(from.format) && format_is_yuv(to.format)) {
        spread_yuv(planner);
        crop_and_scale(planner, layout);
        return from;
    }
    if (to.format == CAMSIEVE_FORMAT_GREY)
        planner_grey(planner);
    crop_and_scale(planner, layout);
    return picture_colours(planner_picture(planner));
}

void add_target(struct planner *planner, const camsieve_target *target)
{
    camsieve_shape shape = planner_shape(planner);
    struct layout layout = lay_out(shape, target);
    struct colours to = {target->format == CAMSIEVE_FORMAT_AUTO ? shape.format : target->format,
                         target->matrix, target->range};
    planner->status = camsieve_check_size(layout.width, layout.height);
    if (planner->status != CAMSIEVE_OK)
        return;
    if (target->black) {
        layout.place = (struct rectangle){0};
        planner->current = NO_PICTURE;
        add_pack(planner, (struct colours){.format = CAMSIEVE_FORMAT_BGR}, to, &layout);
        return;
    }

    struct colours from = prepare_samples(planner, to, &layout);
    bool fills_result = has_size(layout.place, layout.width, layout.height);
    if (fills_result && to.format == CAMSIEVE_FORMAT_BGR) {
        planner_colour(planner);
        from = picture_colours(planner_picture(planner));
    }
    bool is_ready = fills_result && are_alike(from, to) && !planner_picture(planner)->history &&
                    planner_picture(planner)->shape.format == to.format &&
                    !(planner->current == INPUT_PICTURE && planner->plan->job.copies_input);
    if (!is_ready)
        add_pack(planner, from, to, &layout);
}
