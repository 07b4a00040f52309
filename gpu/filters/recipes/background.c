/* Filters that put something behind the people, or in front of everything. */
#include "filters/asset.h"
#include "filters/recipes/recipes.h"
#include "frame/frame.h"
#include "ops/portrait.h"

/* The background is blurred at a fixed size, so that the blur hides as much in every frame size and
 * costs next to nothing. These are its shorter side, and the limit of the longer one. */
enum { BLURRED_SIDE = 144, BLURRED_LENGTH = 1024 };

/* What a zoom has enlarged needs as much more blur, or it could be read again. */
static int blurred_side(const struct planner *planner, int side, struct image frame)
{
    int shorter = (int)lround(BLURRED_SIDE / planner->enlargement);
    return min_int(scaled_side(side, shorter, min_int(frame.width, frame.height)), BLURRED_LENGTH);
}

static void add_blurred_background(struct planner *planner, double sigma)
{
    const struct image in = planner_colour(planner);
    const int source = planner->current;
    const struct image small = {CAMSIEVE_FORMAT_BGR, blurred_side(planner, in.width, in),
                                blurred_side(planner, in.height, in), .planes = {0}};
    int mask = add_scaled_mask(planner, small.width, small.height);
    planner->current = source == planner->people.source ? planner->people.draft : source;
    add_scale(planner, small.width, small.height);
    add_formula(planner, (struct formula){FORMULA_WEIGH, .across = small.width},
                table_shape(small.width, small.height, WEIGHED_PLANES * sizeof(float)), AUX(mask));
    add_field_blur(planner, WEIGHED_PLANES, sigma);
    add_formula(planner, (struct formula){FORMULA_UNWEIGH, .across = small.width}, small, NO_AUX);
    add_scale(planner, in.width, in.height);
}

void recipe_portrait(struct planner *planner, const struct stage *stage)
{
    bool is_grey = planner_pixels(planner).format == CAMSIEVE_FORMAT_GREY;
    planner_colour(planner);
    int source = planner->current;
    add_blurred_background(planner, 0.8 + 0.06 * stage->values[0]);
    planner_point(planner, (struct point_step){.kind = STEP_PEOPLE_IN_FRONT}, planner->people.mask);
    planner_aux(planner, source);
    if (is_grey)
        planner_grey(planner);
}

/* A person's outermost pixels are mixed with the room, and would show as a rim on any other
 * background. So the mask shrinks by a pixel for each 480 of the frame's shorter side. */
void recipe_backdrop(struct planner *planner, const struct stage *stage)
{
    const struct image in = planner_colour(planner);
    const int source = planner->current;
    planner->current = planner->people.mask;
    add_erosion(planner, (min_int(in.width, in.height) + 240) / 480);
    const int mask = planner->current;
    planner->current = source;
    struct point_step step = {.kind = stage->asset ? STEP_BACKDROP_PICTURE : STEP_BACKDROP,
                              .with.behind = colour_value(stage->values[0])};
    planner_point(planner, step, mask);
    if (stage->asset)
        planner_aux(planner, planner_asset(planner, stage->asset, in.width, in.height));
}

static double opacity_curve(double level, double unused)
{
    (void)unused;
    return mask_opacity((uint8_t)level);
}

void recipe_matte(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    planner->current = planner->people.mask;
    add_curve(planner, opacity_curve, 0);
}

/* X and Y share out the room that is left, so the overlay always lies whole inside the frame. */
void recipe_overlay(struct planner *planner, const struct stage *stage)
{
    enum { PATH, X, Y, WIDTH };
    const struct image in = planner_colour(planner);
    const struct image *own = &stage->asset->picture->image;
    struct overlay place = {.width = scaled_side(in.width, stage->values[WIDTH], 100)};
    place.height = scaled_side(own->height, place.width, own->width);
    if (place.height > in.height) {
        place.height = in.height;
        place.width = min_int(scaled_side(own->width, in.height, own->height), place.width);
    }
    place.x = ((in.width - place.width) * stage->values[X] + 50) / 100;
    place.y = ((in.height - place.height) * stage->values[Y] + 50) / 100;
    planner_point(planner, (struct point_step){.kind = STEP_OVERLAY, .with.overlay = place},
                  planner_asset(planner, stage->asset, place.width, place.height));
    planner_aux(planner, planner_asset(planner, stage->asset->opacity, place.width, place.height));
}
