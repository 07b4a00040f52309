/* The calls with which a filter's recipe adds its passes to a plan. Each new pass reads the current
 * picture, and its result becomes the current one. fuse.c joins the passes afterwards.
 */
#ifndef GPU_PLAN_PLANNER_H
#define GPU_PLAN_PLANNER_H

#include "camsieve_private.h"
#include "plan/plan.h"

struct planner {
    struct plan *plan;
    int current;            /* the picture so far; a recipe may go back to an earlier one */
    camsieve_status status; /* the first failure, which ends planning after this recipe */
};

struct picture *planner_picture(const struct planner *planner); /* the current one */

/* What planner_pixels() would make of the current picture. It adds no pass. */
camsieve_shape planner_shape(const struct planner *planner);

/* Convert the current picture, and turn the input upright: planner_grey() to full-range grey,
 * planner_colour() to BGR, and planner_pixels() to the first if it is grey and otherwise to BGR.
 * Each adds a pass only if it must, and returns the picture's format and size. */
struct image planner_grey(struct planner *planner);
struct image planner_colour(struct planner *planner);
struct image planner_pixels(struct planner *planner);

/* Add a pass from the current picture to a new one with the format and size of `shape`. */
void planner_add(struct planner *planner, enum pass_kind kind, union pass_parameters with,
                 struct image shape);

void planner_remap(struct planner *planner, struct remap remap, int width, int height);

/* Turn the current picture, which is grey or BGR, by these CAMSIEVE_TURN_ steps. */
void planner_turn(struct planner *planner, unsigned turn);

/* A BGR picture that holds the asset in the current picture's size. It does not become current. */
int planner_asset(struct planner *planner, struct asset *asset);

/* A point step on the current picture, which first becomes BGR if the step's `colour` is set.
 * `mask` is a picture of the same size or NO_PICTURE. */
void planner_point(struct planner *planner, struct point_step step, int mask);

/* Zeroed room among the plan's constants, valid until the next call. NULL, with the planner's
 * status set, if out of memory. */
void *planner_constants(struct planner *planner, size_t bytes, size_t *offset);

void planner_box(struct planner *planner, struct box box);
void planner_sobel(struct planner *planner);

#endif
