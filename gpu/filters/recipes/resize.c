/* Filters that resample, an axis at a time. */
#include "camsieve_private.h"
#include "filters/recipes/recipes.h"

#include <math.h>

/* Result i of `count` shows the source from start + i * step to start + (i + 1) * step. */
struct resize_axis {
    double start, step;
    int count;
    bool blocky; /* when enlarging, repeat pixels instead of blending them */
};

/* Widening a span that is shorter than a pixel to exactly one gives linear interpolation. */
static struct span resized_span(const void *setting, int index, int size)
{
    const struct resize_axis *axis = setting;
    double from = axis->start + index * axis->step;
    if (axis->step >= 1)
        return (struct span){from, fmin(from + axis->step, size)};
    double centre = from + axis->step / 2;
    from = fmin(fmax(axis->blocky ? floor(centre) : centre - 0.5, 0), size - 1);
    return (struct span){from, from + 1};
}

static int pixels_touched(struct span span)
{
    return (int)ceil(span.to) - (int)span.from;
}

/* The share of the span that lies before a position. Differences of these add up to exactly one. */
static int32_t share_before(struct span span, int at)
{
    return (int32_t)lround(RESAMPLE_ONE *
                           fmin(fmax((at - span.from) / (span.to - span.from), 0), 1));
}

/* Resample one axis. A horizontal pass takes only `rows` rows, from `first_row`. */
static void add_axis(struct planner *planner, struct spans spans, bool vertical, int first_row,
                     int rows)
{
    struct image shape = planner_pixels(planner);
    int size = vertical ? shape.height : shape.width;
    struct resample resample = {.vertical = vertical, .first_row = first_row};
    for (int i = 0; i < spans.count; i++)
        resample.taps = max_int(resample.taps, pixels_touched(spans.at(spans.setting, i, size)));

    resample.halves = resample.taps == 2;
    size_t entries = (size_t)spans.count * (size_t)(1 + resample.taps);
    int32_t *run = planner_constants(planner, entries * sizeof *run, &resample.runs);
    for (int i = 0; run && i < spans.count; i++, run += 1 + resample.taps) {
        struct span span = spans.at(spans.setting, i, size);
        run[0] = min_int((int)span.from, size - resample.taps);
        for (int k = 0; k < resample.taps; k++)
            run[1 + k] = share_before(span, run[0] + k + 1) - share_before(span, run[0] + k);
        resample.halves &= run[0] == 2 * i && run[1] == RESAMPLE_ONE / 2;
    }
    shape.width = vertical ? shape.width : spans.count;
    shape.height = vertical ? spans.count : rows;
    planner_add(planner, PASS_RESAMPLE, (union pass_parameters){.resample = resample}, shape);
}

void add_means_across(struct planner *planner, struct spans spans)
{
    add_axis(planner, spans, false, 0, planner_pixels(planner).height);
}

void add_means_down(struct planner *planner, struct spans spans)
{
    add_axis(planner, spans, true, 0, 0);
}

static struct spans resized_spans(const struct resize_axis *axis)
{
    return (struct spans){axis->count, resized_span, axis};
}

/* The horizontal pass is the slow one, so it goes where there are fewer rows. */
static void add_resize(struct planner *planner, struct resize_axis across, struct resize_axis down)
{
    int height = planner_pixels(planner).height;
    if (down.step >= 1) {
        add_means_down(planner, resized_spans(&down));
        add_means_across(planner, resized_spans(&across));
        return;
    }
    int first = (int)resized_span(&down, 0, height).from;
    int end = (int)ceil(resized_span(&down, down.count - 1, height).to);
    add_axis(planner, resized_spans(&across), false, first, end - first);
    down.start -= first;
    add_means_down(planner, resized_spans(&down));
}

int scaled_side(int side, int numerator, int denominator)
{
    return max_int((side * numerator + denominator / 2) / denominator, 1);
}

void add_scale(struct planner *planner, int width, int height)
{
    struct image in = planner_pixels(planner);
    if (width != in.width || height != in.height)
        add_resize(planner, (struct resize_axis){.step = (double)in.width / width, .count = width},
                   (struct resize_axis){.step = (double)in.height / height, .count = height});
}

void recipe_scale(struct planner *planner, const struct stage *stage)
{
    struct image in = planner_pixels(planner);
    int width = stage->values[0];
    int height = stage->values[1];
    if (height == VALUE_AUTO)
        height = scaled_side(in.height, width, in.width);
    planner->status = camsieve_check_size(width, height);
    if (planner->status == CAMSIEVE_OK)
        add_scale(planner, width, height);
}

/* The window is centred on the given point, as far as the frame allows. */
static struct resize_axis zoomed_axis(int size, double factor, double centre_percent)
{
    double window = size / factor;
    double start = fmin(fmax(size * centre_percent / 100.0 - window / 2, 0), size - window);
    return (struct resize_axis){.start = start, .step = 1 / factor, .count = size};
}

void recipe_zoom(struct planner *planner, const struct stage *stage)
{
    struct image in = planner_pixels(planner);
    double factor = decimal_value(stage, 0);
    planner->enlargement *= factor;
    if (factor > 1)
        add_resize(planner, zoomed_axis(in.width, factor, decimal_value(stage, 1)),
                   zoomed_axis(in.height, factor, decimal_value(stage, 2)));
}

void recipe_pixelate(struct planner *planner, const struct stage *stage)
{
    struct image in = planner_pixels(planner);
    int side = stage->values[0];
    if (side == 1)
        return;
    add_resize(planner, (struct resize_axis){.step = side, .count = divide_up(in.width, side)},
               (struct resize_axis){.step = side, .count = divide_up(in.height, side)});
    add_resize(planner, (struct resize_axis){.step = 1.0 / side, .count = in.width, .blocky = true},
               (struct resize_axis){.step = 1.0 / side, .count = in.height, .blocky = true});
}
