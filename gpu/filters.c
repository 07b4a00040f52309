#include "filters.h"

#include "camsieve_private.h"
#include "planner.h"

#include <strings.h>

static void plan_grey(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    planner_grey(planner);
}

static void plan_box(struct planner *planner, const struct stage *stage)
{
    planner_box(planner, (struct box){stage->values[0] / 2, stage->values[1] / 2});
}

static void plan_sobel(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    planner_sobel(planner);
}

static void plan_mirror(struct planner *planner, const struct stage *stage)
{
    (void)stage;
    struct image in = planner_pixels(planner);
    struct remap remap = {.x = in.width - 1, .right_dx = -1, .down_dy = 1};
    planner_add(planner, PASS_REMAP, (union pass_parameters){.remap = remap}, in);
}

static const struct filter filters[] = {
    {
        .info = {"grey", "Greyscale", "grey", "Take the colour out"},
        .reads_luma = true,
        .plan = plan_grey,
    },
    {
        .info = {"box", "Blurred", "box=W[:H]", "Blur with the mean of a window of W by H pixels"},
        .arguments = {{WHOLE("W", 1, 255, "3"), .step = 2},
                      {WHOLE("H", 1, 255, "W"), .step = 2, .follows_first = true}},
        .plan = plan_box,
    },
    {
        .info = {"sobel", "Sobel", "sobel", "Show edges as bright lines on black"},
        .reads_luma = true,
        .plan = plan_sobel,
    },
    {
        .info = {"mirror", "Mirrored", "mirror", "Swap left and right"},
        .plan = plan_mirror,
    },
};

enum { FILTER_COUNT = sizeof filters / sizeof *filters };

int filter_argument_count(const struct filter *filter)
{
    int count = 0;
    while (count < MAX_ARGUMENTS && filter->arguments[count].info.name)
        count++;
    return count;
}

const struct filter *filter_find(const char *name)
{
    if (strcasecmp(name, "gray") == 0)
        name = "grey";
    for (int i = 0; i < FILTER_COUNT; i++)
        if (strcasecmp(name, filters[i].info.name) == 0)
            return &filters[i];
    return NULL;
}

const char *filter_nearest_name(const char *name)
{
    const char *nearest = "none";
    for (int i = FILTER_COUNT - 1; i >= 0; i--)
        if (camsieve_name_distance(name, filters[i].info.name) <=
            camsieve_name_distance(name, nearest))
            nearest = filters[i].info.name;
    return nearest;
}

const camsieve_filter *camsieve_filter_at(int index)
{
    return index >= 0 && index < FILTER_COUNT ? &filters[index].info : NULL;
}

const camsieve_argument *camsieve_filter_argument(const camsieve_filter *filter, int index)
{
    const struct filter *whole = (const struct filter *)filter;
    if (!whole || index < 0 || index >= filter_argument_count(whole))
        return NULL;
    return &whole->arguments[index].info;
}
