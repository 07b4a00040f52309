#include "ui/panel/range.h"

#include <math.h>

enum { NUDGES = 50 };

static double clamp(double value, double lowest, double highest)
{
    return fmax(lowest, fmin(value, highest));
}

static double nearest_value(const struct range *range, double value)
{
    double steps = round((value - range->minimum) / range->step);
    /* Without this a decimal step would give 1e-17 for 0. */
    double exact = round((range->minimum + steps * range->step) * 1000) / 1000;
    return clamp(exact, range->minimum, range->maximum) + 0.0; /* never -0 */
}

double range_share(const struct range *range, double value)
{
    if (range->maximum <= range->minimum)
        return 0;
    value = clamp(value, range->minimum, range->maximum);
    if (range->is_logarithmic)
        return log(value / range->minimum) / log(range->maximum / range->minimum);
    return (value - range->minimum) / (range->maximum - range->minimum);
}

double range_value(const struct range *range, double share)
{
    share = clamp(share, 0, 1);
    if (range->is_logarithmic)
        return nearest_value(range, range->minimum * pow(range->maximum / range->minimum, share));
    return nearest_value(range, range->minimum + share * (range->maximum - range->minimum));
}

double range_nudge(const struct range *range, double value, int direction)
{
    double along = range_value(range, range_share(range, value) + (double)direction / NUDGES);
    double stepped = nearest_value(range, value + direction * range->step);
    return direction > 0 ? fmax(along, stepped) : fmin(along, stepped);
}
