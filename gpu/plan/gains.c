#include "plan/gains.h"

#include <math.h>

/* Each level sets a least change that would round to its result. Only the greatest can fit all. */
static struct gain find_gain(const uint8_t *table)
{
    int change = INT16_MIN;
    for (int level = 1; level < LEVELS; level++)
        change = max_int(change, (int)ceil((table[level] - level - 0.5) * 32768 / level));
    if (table[LEVELS - 1] == LEVELS - 1)
        change = max_int(change, 0); /* so that a table that changes nothing is skipped */
    struct gain gain = {true, (int16_t)min_int(change, INT16_MAX)};
    for (int level = 0; level < LEVELS; level++)
        gain.equals_table &= apply_gain((uint8_t)level, gain.change) == table[level];
    return gain;
}

static void find_step_gains(const struct plan *plan, struct point *point)
{
    for (struct point_step *step = point->steps; step < point->steps + point->count; step++)
        for (size_t channel = 0; step->kind == STEP_TABLE && channel < 3; channel++)
            step->with.gains[channel] =
                find_gain(plan->constants + step->constants + channel * LEVELS);
}

void find_gains(struct plan *plan)
{
    for (int i = 0; i < plan->pass_count; i++)
        if (plan->passes[i].kind == PASS_POINT)
            find_step_gains(plan, &plan->passes[i].with.point);
}
