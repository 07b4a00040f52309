#include "v4l2/mode.h"

#include "camsieve_private.h"
#include "v4l2/format.h"
#include "v4l2/node.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

enum { USUAL_FPS = 30, USUAL_WIDTH = 1920, USUAL_HEIGHT = 1080 };

/* Rates this close are the same: 29.97 and 30. */
#define RATE_TOLERANCE 0.02

double mode_fps(const struct mode *mode)
{
    return mode->rate.frames > 0 ? (double)mode->rate.frames / mode->rate.seconds : 0;
}

/* ---- Listing ---- */

struct enumeration {
    int fd;
    const struct mode *wanted;
    struct mode_list *list;
    bool lacks_memory;
};

struct rate mode_rate(struct v4l2_fract interval)
{
    if (!interval.numerator || interval.numerator > INT_MAX || interval.denominator > INT_MAX)
        return (struct rate){0, 1};
    return (struct rate){(int)interval.denominator, (int)interval.numerator};
}

bool mode_list_add(struct mode_list *list, struct mode mode)
{
    for (int i = 0; i < list->count; i++) {
        const struct mode *known = &list->modes[i];
        if (known->fourcc == mode.fourcc && known->width == mode.width &&
            known->height == mode.height && mode_fps(known) == mode_fps(&mode))
            return true;
    }
    struct mode *longer = reallocarray(list->modes, list->count + 1, sizeof *longer);
    if (!longer)
        return false;
    list->modes = longer;
    list->modes[list->count++] = mode;
    return true;
}

static void add(struct enumeration *search, struct mode mode, struct rate rate)
{
    mode.rate = rate;
    search->lacks_memory |= !mode_list_add(search->list, mode);
}

static void add_rate_range(struct enumeration *search, struct mode mode,
                           const struct v4l2_frmival_stepwise *range)
{
    const struct mode slowest = {.rate = mode_rate(range->max)},
                      fastest = {.rate = mode_rate(range->min)};
    const struct mode between[] = {*search->wanted, {.rate = {USUAL_FPS, 1}}};
    add(search, mode, slowest.rate);
    for (size_t i = 0; i < FF_ARRAY_ELEMS(between); i++)
        if (mode_fps(&between[i]) > mode_fps(&slowest) &&
            mode_fps(&between[i]) < mode_fps(&fastest))
            add(search, mode, between[i].rate);
    add(search, mode, fastest.rate);
}

static void add_size(struct enumeration *search, uint32_t fourcc, uint32_t width, uint32_t height)
{
    if (camsieve_check_size(width, height) != CAMSIEVE_OK)
        return;
    const struct mode mode = {fourcc, (int)width, .height = (int)height};
    struct v4l2_frmivalenum rates = {.pixel_format = fourcc, .width = width, .height = height};
    for (; node_ioctl(search->fd, VIDIOC_ENUM_FRAMEINTERVALS, &rates) == 0; rates.index++) {
        if (rates.type != V4L2_FRMIVAL_TYPE_DISCRETE) {
            add_rate_range(search, mode, &rates.stepwise);
            return;
        }
        add(search, mode, mode_rate(rates.discrete));
    }
    if (rates.index == 0)
        add(search, mode, (struct rate){0, 1});
}

static uint32_t nearest_step(int wanted, uint32_t min, uint32_t max, uint32_t step)
{
    const uint32_t within = FFMIN(FFMAX((uint32_t)wanted, min), max);
    return within - (within - min) % FFMAX(step, 1);
}

static void add_size_range(struct enumeration *search, uint32_t fourcc,
                           const struct v4l2_frmsize_stepwise *range)
{
    const int sizes[][2] = {{0, 0},
                            {640, 480},
                            {1280, 720},
                            {USUAL_WIDTH, USUAL_HEIGHT},
                            {INT_MAX, INT_MAX},
                            {search->wanted->width, search->wanted->height}};
    for (size_t i = 0; i < FF_ARRAY_ELEMS(sizes); i++)
        add_size(
            search, fourcc,
            nearest_step(sizes[i][0], range->min_width, range->max_width, range->step_width),
            nearest_step(sizes[i][1], range->min_height, range->max_height, range->step_height));
}

static void add_format(struct enumeration *search, uint32_t fourcc)
{
    struct v4l2_frmsizeenum sizes = {.pixel_format = fourcc};
    for (; node_ioctl(search->fd, VIDIOC_ENUM_FRAMESIZES, &sizes) == 0; sizes.index++) {
        if (sizes.type != V4L2_FRMSIZE_TYPE_DISCRETE) {
            add_size_range(search, fourcc, &sizes.stepwise);
            return;
        }
        add_size(search, fourcc, sizes.discrete.width, sizes.discrete.height);
    }
    /* A capture card lists no sizes: it has that of its signal. */
    struct v4l2_format now = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    if (sizes.index == 0 && node_ioctl(search->fd, VIDIOC_G_FMT, &now) == 0)
        add_size(search, fourcc, now.fmt.pix.width, now.fmt.pix.height);
}

bool mode_enumerate(int fd, const struct mode *wanted, struct mode_list *list)
{
    *list = (struct mode_list){0};
    struct enumeration search = {fd, wanted, .list = list};
    struct v4l2_fmtdesc format = {.type = V4L2_BUF_TYPE_VIDEO_CAPTURE};
    for (; node_ioctl(fd, VIDIOC_ENUM_FMT, &format) == 0; format.index++)
        add_format(&search, format.pixelformat);
    return !search.lacks_memory;
}

/* ---- Choosing ---- */

/* How many times too large or too small, as a logarithm. */
static double distance(double value, double wanted)
{
    return fabs(log(value / wanted));
}

bool mode_satisfies(const struct mode *mode, const struct mode *wanted)
{
    if (wanted->width && (mode->width != wanted->width || mode->height != wanted->height))
        return false;
    return !wanted->rate.frames || !mode->rate.frames ||
           distance(mode_fps(mode), mode_fps(wanted)) < RATE_TOLERANCE;
}

static int rank_of(const struct mode_list *list, const struct mode *mode)
{
    return (list->rank ? list->rank : pixel_format_rank)(mode->fourcc);
}

bool mode_is_readable(const struct mode_list *list, const struct mode *mode)
{
    return rank_of(list, mode) >= 0;
}

static double size_miss(const struct mode *mode, const struct mode *wanted)
{
    if (wanted->width)
        return distance(mode->width, wanted->width) + distance(mode->height, wanted->height);
    const bool is_usual = mode->width <= USUAL_WIDTH && mode->height <= USUAL_HEIGHT;
    return is_usual ? 0 : (double)mode->width * mode->height;
}

/* A mode's shortcomings, the gravest first. */
struct shortcomings {
    double list[6];
};

static struct shortcomings shortcomings_of(const struct mode_list *list, const struct mode *mode,
                                           const struct mode *wanted)
{
    const double wanted_fps = wanted->rate.frames ? mode_fps(wanted) : USUAL_FPS;
    const double fps = mode->rate.frames ? mode_fps(mode) : wanted_fps;
    const double rate_miss = distance(fps, wanted_fps);
    const bool has_rate = rate_miss < RATE_TOLERANCE || (!wanted->rate.frames && fps > wanted_fps);
    return (struct shortcomings){{size_miss(mode, wanted), format_is_grey(mode->fourcc),
                                  has_rate ? 0 : rate_miss, -(double)mode->width * mode->height,
                                  rate_miss, rank_of(list, mode)}};
}

static bool is_better(struct shortcomings a, struct shortcomings b)
{
    for (size_t i = 0; i < FF_ARRAY_ELEMS(a.list); i++)
        if (a.list[i] != b.list[i])
            return a.list[i] < b.list[i];
    return false;
}

const struct mode *mode_choose(const struct mode_list *list, const struct mode *wanted)
{
    const struct mode *best = NULL;
    for (int i = 0; i < list->count; i++) {
        const struct mode *mode = &list->modes[i];
        if (mode_is_readable(list, mode) &&
            (!best ||
             is_better(shortcomings_of(list, mode, wanted), shortcomings_of(list, best, wanted))))
            best = mode;
    }
    return best;
}
