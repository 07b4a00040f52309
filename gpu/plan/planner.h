/* The calls with which a filter's recipe adds its passes to a plan. Each new pass reads the current
 * picture, and its result becomes the current one. fuse.c joins the passes afterwards.
 */
#ifndef GPU_PLAN_PLANNER_H
#define GPU_PLAN_PLANNER_H

#include "camsieve_private.h"
#include "plan/plan.h"

/* Where the people are. All is NO_PICTURE in a chain that does not ask. */
struct people {
    int mask;       /* soft, as ops/blend.h says, and in the current picture's size */
    int small_mask; /* the same in any size, which is quicker to scale from */
    int source;     /* the picture that it was found on, */
    int draft;      /* and that picture in a smaller size */
};

struct planner {
    struct plan *plan;
    int current;            /* the picture so far; a recipe may go back to an earlier one */
    camsieve_status status; /* the first failure, which ends planning after this recipe */
    uint64_t history_key;   /* stands for the stage; its histories' keys count on from here */
    struct people people;
    double enlargement; /* the most by which the stages so far have narrowed the view */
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

/* Give the last pass its next aux. */
void planner_aux(struct planner *planner, int picture);

/* Give the last pass a second result. It is kept or dropped by whether that one is used. */
int planner_second_output(struct planner *planner, struct image shape);

/* A new history: the picture that holds its past, for passes to read as an aux. Once a pass has
 * made the present, in the same shape, planner_remember() has the stream keep that current picture.
 */
int planner_past(struct planner *planner, struct image shape);
void planner_remember(struct planner *planner, int past);

void planner_remap(struct planner *planner, struct remap remap, int width, int height);

/* Turn the current picture, which is grey or BGR, by these CAMSIEVE_TURN_ steps. */
void planner_turn(struct planner *planner, unsigned turn);

/* A BGR picture that holds the asset in this size. It does not become current. */
int planner_asset(struct planner *planner, struct asset *asset, int width, int height);

/* A point step on the current picture, which first becomes BGR if the step's `colour` is set.
 * `aux` may be NO_PICTURE. */
void planner_point(struct planner *planner, struct point_step step, int aux);

/* Zeroed room among the plan's constants, valid until the next call. NULL, with the planner's
 * status set, if out of memory. */
void *planner_constants(struct planner *planner, size_t bytes, size_t *offset);

void planner_box(struct planner *planner, struct box box);
void planner_sobel(struct planner *planner);

#endif
