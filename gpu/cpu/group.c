#include "cpu/group.h"

/* How many rows a pass makes in one turn. Fewer would fit a nearer cache, but each turn has to move
 * the rows that the next one reads again. */
enum { STRIP_ROWS = 8 };

/* A window larger than this would not stay in an L2 cache beside the other strips. */
enum { MAX_WINDOW_BYTES = 128 * 1024 };

/* Two bands both make the rows that their windows share. This limits the work that is repeated. */
static const double MAX_REPEATED_SHARE = 0.1;

/* The rows of a pass's input that one row of its result reads. They may reach beyond the picture.
 */
struct window {
    int top;  /* never less than for the row before */
    int rows; /* the same for every row; 0 if the pass cannot work in strips */
};

static struct window window_of(const struct plan *plan, const struct pass *pass, int y)
{
    const union pass_parameters *with = &pass->with;
    const struct window same_row = {y, 1};
    const struct window none = {0, 0};
    switch (pass->kind) {
    case PASS_COLOUR:
    case PASS_POINT:
        return same_row;
    case PASS_EDGES: /* its box and Sobel, like PASS_BOX, take several rows to get going */
        return with->edges.box || with->edges.sobel ? none : same_row;
    case PASS_REMAP:
        return with->remap.down_dy == 1 ? (struct window){with->remap.y + y, 1} : none;
    case PASS_RESAMPLE:
        if (!with->resample.vertical)
            return (struct window){with->resample.first_row + y, 1};
        if (with->resample.moves)
            return none;
        return (struct window){resample_run(&with->resample, plan->constants, y)[0],
                               with->resample.taps};
    case PASS_STENCIL: {
        int side = stencil_side(with->stencil.kind);
        return (struct window){y - side / 2, side};
    }
    case PASS_LINE: {
        int reach = with->line.reach * with->line.spacing;
        return with->line.vertical ? (struct window){y - with->line.grow - reach, 2 * reach + 1}
                                   : same_row;
    }
    case PASS_PACK: {
        int paired = has_paired_rows(&plan->pictures[pass->out[0]].shape);
        return (struct window){(y & ~paired) - with->pack.y, 1 + paired};
    }
    default:
        return none;
    }
}

/* ---- Forming groups ---- */

static bool can_follow(const struct plan *plan, const struct pass *pass, const struct pass *next)
{
    if (next->in == NO_PICTURE || next->in != pass->out[0])
        return false;
    const struct picture *between = &plan->pictures[next->in]; /* grey or BGR, unless watched */
    if (between->watched || between->readers > 1)
        return false;
    int rows = window_of(plan, next, 0).rows;
    bool makes_strips = pass->kind == PASS_RESAMPLE || window_of(plan, pass, 0).rows;
    return makes_strips && rows &&
           rows * between->shape.width * image_channels(&between->shape) <= MAX_WINDOW_BYTES;
}

/* How much of a pass's input two neighbouring bands both read. */
static double shared_input(const struct plan *plan, const struct pass *pass)
{
    int height = plan->pictures[pass->in].shape.height;
    int step = height / plan->pictures[pass->out[0]].shape.height;
    return max_int(window_of(plan, pass, 0).rows - step, 0) / (double)height;
}

struct group group_from(const struct plan *plan, int first, int bands)
{
    struct group group = {plan, &plan->passes[first], 1};
    double repeated = 0;
    for (; group.count < min_int(MAX_GROUP_PASSES, plan->pass_count - first); group.count++) {
        const struct pass *next = &group.passes[group.count];
        if (!can_follow(plan, next - 1, next))
            break;
        repeated += (bands - 1) * shared_input(plan, next);
        if (repeated > MAX_REPEATED_SHARE)
            break;
    }
    return group;
}

/* ---- Strips ---- */

/* The latest rows of a picture between two passes. */
struct strip {
    struct image shape; /* with strides, but without memory */
    size_t row_bytes;   /* of all planes, whose rows alternate */
    int capacity;       /* in rows */
    uint8_t *memory;
    int top, bottom; /* it holds top <= y < bottom */
};

static bool works_on_channels(const struct pass *pass)
{
    return pass->kind == PASS_COLOUR || pass->kind == PASS_POINT || pass->kind == PASS_PACK;
}

/* Between two passes that work on channels, colour need not be joined and split again. Any line
 * passes between those two take the planes as they come. */
static bool reads_planes(const struct group *group, int index)
{
    const struct pass *maker = &group->passes[index - 1];
    const struct pass *user = &group->passes[index];
    while (maker->kind == PASS_LINE && maker > group->passes)
        maker--;
    while (user->kind == PASS_LINE && user < group->passes + group->count - 1)
        user++;
    return works_on_channels(maker) && works_on_channels(user);
}

/* The empty strip that pass `index` reads, which is not the first. */
static struct strip strip_before(const struct group *group, int index)
{
    const struct plan *plan = group->plan;
    const struct pass *pass = &group->passes[index];
    struct strip strip = {.shape = plan->pictures[pass->in].shape,
                          .capacity = window_of(plan, pass, 0).rows - 1 + STRIP_ROWS};
    int channels = image_channels(&strip.shape);
    int planes = reads_planes(group, index) ? channels : 1;
    strip.row_bytes = channels * round_up((size_t)strip.shape.width, ROW_ALIGNMENT);
    for (int i = 0; i < planes; i++)
        strip.shape.strides[i] = strip.row_bytes;
    return strip;
}

static size_t strip_bytes(const struct strip *strip)
{
    return (size_t)strip->capacity * strip->row_bytes;
}

/* The picture as a loop sees it. Row 0 is put where it would lie, so that loops need not know of
 * strips; that address is outside the memory, and so is computed as a number. */
static struct image strip_image(const struct strip *strip)
{
    struct image image = strip->shape;
    uintptr_t origin = (uintptr_t)strip->memory - (size_t)strip->top * strip->row_bytes;
    for (size_t i = 0; i < MAX_PLANES && image.strides[i]; i++)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        image.planes[i] = (uint8_t *)(origin + i * (strip->row_bytes / MAX_PLANES));
    return image;
}

/* Forget the rows above `top`, and move the rest to the start of the memory. */
static void slide_strip(struct strip *strip, int top)
{
    if (top < strip->bottom)
        memmove(strip->memory, strip->memory + (size_t)(top - strip->top) * strip->row_bytes,
                (size_t)(strip->bottom - top) * strip->row_bytes);
    strip->top = top;
    strip->bottom = max_int(strip->bottom, top);
}

size_t group_strip_bytes(const struct group *group)
{
    size_t bytes = 0;
    for (int i = 1; i < group->count; i++) {
        struct strip strip = strip_before(group, i);
        bytes += strip_bytes(&strip);
    }
    return bytes;
}

/* ---- Running ---- */

/* One thread's way down its band. */
struct walk {
    const struct group *group;
    const band_loop *loops;
    struct band band;
    struct task tasks[MAX_GROUP_PASSES];
    struct strip inputs[MAX_GROUP_PASSES]; /* the first pass has none */
};

static void make_rows(struct walk *walk, int index, int top, int bottom);

/* Fill the strip that pass `index` reads, for as many of its rows from `top` to `bottom` as the
 * strip allows. Returns the row after them. */
static int fill_input(struct walk *walk, int index, int top, int bottom)
{
    const struct plan *plan = walk->group->plan;
    const struct pass *pass = &walk->group->passes[index];
    struct strip *strip = &walk->inputs[index];
    int height = strip->shape.height;
    slide_strip(strip, clamp_int(window_of(plan, pass, top).top, 0, height - 1));

    int needed = strip->bottom;
    int y = top;
    for (; y < bottom; y++) {
        struct window window = window_of(plan, pass, y);
        int end = clamp_int(window.top + window.rows, 1, height);
        if (end - strip->top > strip->capacity)
            break;
        needed = end;
    }
    walk->tasks[index].in = walk->tasks[index - 1].out[0] = strip_image(strip);
    make_rows(walk, index - 1, strip->bottom, needed);
    strip->bottom = needed;
    return y;
}

/* The last pass pulls: each pass asks the one before it for the rows that it is about to read. */
static void make_rows(struct walk *walk, int index, int top, int bottom)
{
    struct band band = walk->band;
    for (band.top = top; band.top < bottom; band.top = band.bottom) {
        band.bottom = index > 0 ? fill_input(walk, index, band.top, bottom) : bottom;
        walk->loops[walk->group->passes[index].kind](&walk->tasks[index], &band);
    }
}

void group_run(const struct group *group, const struct image images[],
               const struct bindings *bindings, const band_loop loops[], struct band band,
               uint8_t *strips)
{
    struct walk walk = {.group = group, .loops = loops, .band = band};
    int last = group->count - 1;
    for (int i = last; i >= 0; i--)
        walk.tasks[i] = plan_task(&group->passes[i], images, bindings, group->plan->constants);
    for (int i = last; i > 0; i--) {
        walk.inputs[i] = strip_before(group, i);
        walk.inputs[i].memory = strips;
        strips += strip_bytes(&walk.inputs[i]);
    }
    make_rows(&walk, last, band.top, band.bottom);
}
