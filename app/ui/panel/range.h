/* The values of a slider, and where each lies along it. */
#ifndef APP_UI_PANEL_RANGE_H
#define APP_UI_PANEL_RANGE_H

#include <stdbool.h>

struct range {
    double minimum, maximum;
    double step;         /* values are the minimum and so many of these */
    bool is_logarithmic; /* needs a minimum above 0 */
};

/* A share is a place along the slider, from 0 to 1. Both results are clamped. */
double range_share(const struct range *range, double value);
double range_value(const struct range *range, double share);

/* What an arrow key leads to: a fiftieth of the way along, and at least one step. `direction` is 1
 * or -1. */
double range_nudge(const struct range *range, double value, int direction);

#endif
