/* Finding the people, once for a chain and on its input, so that no look can blind it.
 *
 * All of it happens at fixed sizes, whatever the frame's shape: the network sees a thumbnail, and
 * the edge is refined on a draft of twice its sides. Only the finished mask is enlarged.
 */
#include "filters/recipes/recipes.h"
#include "frame/format.h"
#include "ops/guided.h"
#include "ops/net.h"

enum {
    DRAFT_WIDTH = 2 * NET_WIDTH,
    DRAFT_HEIGHT = 2 * NET_HEIGHT,
    CELLS_ACROSS = NET_WIDTH / CELL_SIDE,
    CELLS_DOWN = NET_HEIGHT / CELL_SIDE,
};

static const struct image THUMBNAIL = {CAMSIEVE_FORMAT_BGR, NET_WIDTH, NET_HEIGHT, .planes = {0}};

/* The network's answer for the current thumbnail, which stands for a frame of these proportions. It
 * copes with people who are stretched as much as from 4:3, so a narrower frame gets bars. */
static int add_answer(struct planner *planner, const struct model *model, int width, int height)
{
    const int filled = min_int(scaled_side(width, NET_WIDTH * 3, height * 4), NET_WIDTH);
    add_scale(planner, filled, NET_HEIGHT);
    if (filled < NET_WIDTH)
        add_formula(planner, (struct formula){FORMULA_PAD, .across = 3 * NET_WIDTH}, THUMBNAIL,
                    NO_AUX);
    planner_add(planner, PASS_NET, (union pass_parameters){.model = model},
                table_shape(NET_WIDTH, NET_HEIGHT, 1));
    if (filled < NET_WIDTH)
        planner_remap(planner,
                      (struct remap){(NET_WIDTH - filled) / 2, .right_dx = 1, .down_dy = 1}, filled,
                      NET_HEIGHT);
    add_scale(planner, NET_WIDTH, NET_HEIGHT);
    return planner->current;
}

/* The network knows only people who are upright. A chain that turns the frame may be righting a
 * camera that hangs upside down, or turning a picture that was right: ask both ways. */
static int add_surer_answer(struct planner *planner, const struct model *model, unsigned turn,
                            struct image frame, int first)
{
    bool is_sideways = turn & CAMSIEVE_TURN_TRANSPOSE;
    camsieve_shape turned = upright_shape(&frame, turn);
    planner_turn(planner, turn);
    add_answer(planner, model, turned.width, turned.height);
    planner_turn(planner, is_sideways && turn & CAMSIEVE_TURN_FLIP
                              ? CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_MIRROR
                              : turn);
    add_scale(planner, NET_WIDTH, NET_HEIGHT);
    int second = planner->current;

    planner->current = first;
    int certainties = add_formula(planner, (struct formula){FORMULA_CERTAINTY, .across = 1},
                                  table_shape(1, NET_HEIGHT, sizeof(float)), AUX(second));
    planner->current = first;
    return add_formula(planner, (struct formula){FORMULA_SURER_ROW, .across = 1},
                       table_shape(NET_WIDTH, NET_HEIGHT, 1), AUX(second, certainties));
}

/* From the current thumbnail: how much of the past mask to keep, in the draft's size. The network's
 * edge moves some way around whatever has moved. */
static int add_keep(struct planner *planner, int gain)
{
    planner_box(planner, (struct box){1, 1});
    int past = planner_past(planner, THUMBNAIL);
    add_formula(planner, (struct formula){FORMULA_MOTION, .across = NET_WIDTH}, THUMBNAIL,
                AUX(past, gain));
    planner_remember(planner, past);
    planner->current = planner_second_output(planner, table_shape(NET_WIDTH, NET_HEIGHT, 1));
    add_erosion(planner, 4);
    add_scale(planner, DRAFT_WIDTH, DRAFT_HEIGHT);
    return planner->current;
}

/* From the current thumbnail: the guided filter's fit, for each of the draft's columns. */
static int add_fit(struct planner *planner, int answer, int gain)
{
    const double window = 1.0; /* in cells */
    add_formula(planner, (struct formula){FORMULA_MOMENTS, .across = CELLS_ACROSS},
                table_shape(CELLS_ACROSS, CELLS_DOWN, MOMENT_PLANES * sizeof(float)), AUX(answer));
    add_field_blur(planner, MOMENT_PLANES, window);
    add_formula(planner, (struct formula){FORMULA_FIT, .across = CELLS_ACROSS},
                table_shape(CELLS_ACROSS, CELLS_DOWN, FIT_PLANES * sizeof(float)), AUX(gain));
    add_field_blur(planner, FIT_PLANES, window);
    return add_formula(planner, (struct formula){FORMULA_WIDEN, .across = CELLS_ACROSS},
                       table_shape(DRAFT_WIDTH, CELLS_DOWN, FIT_PLANES * sizeof(float)), NO_AUX);
}

void find_people(struct planner *planner, const struct model *model, unsigned turn)
{
    struct people *people = &planner->people;
    const struct image in = planner_colour(planner);
    people->source = planner->current;
    add_scale(planner, DRAFT_WIDTH, DRAFT_HEIGHT);
    people->draft = planner->current;
    add_scale(planner, NET_WIDTH, NET_HEIGHT);
    int thumbnail = planner->current;

    int gain = add_formula(planner, (struct formula){FORMULA_EXPOSURE, .across = 1},
                           table_shape(1, 1, sizeof(float)), NO_AUX);
    planner->current = thumbnail;
    int exposed = add_formula(planner, (struct formula){FORMULA_EXPOSE, .across = 3 * NET_WIDTH},
                              THUMBNAIL, AUX(gain));
    int answer = add_answer(planner, model, in.width, in.height);
    planner->current = exposed;
    if (turn)
        answer = add_surer_answer(planner, model, turn, in, answer);
    planner->current = thumbnail;
    int fit = add_fit(planner, answer, gain);
    planner->current = exposed;
    int keep = add_keep(planner, gain);

    const struct image mask = table_shape(DRAFT_WIDTH, DRAFT_HEIGHT, 1);
    int past = planner_past(planner, mask);
    planner->current = people->draft;
    people->small_mask =
        add_formula(planner, (struct formula){FORMULA_REFINE, .across = DRAFT_WIDTH}, mask,
                    AUX(fit, keep, past));
    planner_remember(planner, past);
    people->mask = add_scaled_mask(planner, in.width, in.height);
}

int add_scaled_mask(struct planner *planner, int width, int height)
{
    planner->current = planner->people.small_mask;
    add_scale(planner, width, height);
    return planner->current;
}
