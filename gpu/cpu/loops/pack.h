/* PASS_PACK, which is pack_sample() taken apart into loops that vectorise: the input is separated
 * into a row for each component, those are mixed into the result's components, and these are laid
 * out in its format. Planar formats need neither the first step nor the last.
 */
#ifndef GPU_CPU_LOOPS_PACK_H
#define GPU_CPU_LOOPS_PACK_H

#include "cpu/loops/channels.h"
#include "cpu/loops/pack_mix.h"

/* The band's row buffers. All but the last are the first of three, one for each component. */
enum {
    UPPER_ROWS = 0,
    LOWER_ROWS = 3,
    WIDE_UPPER_ROWS = 6,
    WIDE_LOWER_ROWS = 9,
    RESULT_ROWS = 12,
    CHROMA_PAIRS_ROW = 15,
};

static void unzip_bytes(const uint8_t *in, uint8_t *restrict even, uint8_t *restrict odd, int pairs)
{
    for (ptrdiff_t i = 0; i < pairs; i++)
        even[i] = in[2 * i], odd[i] = in[2 * i + 1];
}

static void zip_bytes(const uint8_t *even, const uint8_t *odd, uint8_t *restrict out, int pairs)
{
    for (ptrdiff_t i = 0; i < pairs; i++)
        out[2 * i] = even[i], out[2 * i + 1] = odd[i];
}

/* A row of pixels. Subsampled chroma has half as many samples. */
struct component_rows {
    uint8_t *at[COMPONENTS];
};

/* Where to work on the components of row y: in the picture if they lie side by side there, else in
 * the row buffers from `first`. */
static struct component_rows components_at(const struct image *image, int y,
                                           const struct band *band, int first)
{
    if (image->format == CAMSIEVE_FORMAT_BGR) {
        struct channels row = channels_at(image, y, band_channels(band, first));
        return (struct component_rows){{row.b, row.g, row.r}};
    }
    struct component_rows rows;
    for (int c = 0; c < COMPONENTS; c++) {
        struct component component = component_of(image, c);
        rows.at[c] =
            component.step == 1 ? component_at(&component, 0, y) : band_row(band, first + c);
    }
    return rows;
}

static struct component_rows read_components(const struct image *in, int y, const struct band *band,
                                             int first)
{
    struct component_rows rows = components_at(in, y, band, first);
    uint8_t *chroma = band_row(band, CHROMA_PAIRS_ROW);
    int pairs = divide_up(in->width, 2);
    switch (in->format) {
    case CAMSIEVE_FORMAT_BGR:
        read_channels(in, y, band_channels(band, first));
        return rows;
    case CAMSIEVE_FORMAT_YUYV:
        unzip_bytes(image_row(in, y), rows.at[0], chroma, 2 * pairs);
        break;
    case CAMSIEVE_FORMAT_UYVY:
        unzip_bytes(image_row(in, y), chroma, rows.at[0], 2 * pairs);
        break;
    case CAMSIEVE_FORMAT_NV12:
        chroma = plane_row(in, 1, y / 2);
        break;
    default:
        return rows;
    }
    unzip_bytes(chroma, rows.at[1], rows.at[2], pairs);
    return rows;
}

static void write_components(const struct image *out, int y, struct component_rows rows,
                             const struct band *band)
{
    uint8_t *chroma = band_row(band, CHROMA_PAIRS_ROW);
    int pairs = divide_up(out->width, 2);
    switch (out->format) {
    case CAMSIEVE_FORMAT_BGR:
    case CAMSIEVE_FORMAT_RGB:
        write_channels(out, y, (struct channels){rows.at[0], rows.at[1], rows.at[2]});
        break;
    case CAMSIEVE_FORMAT_YUYV:
        zip_bytes(rows.at[1], rows.at[2], chroma, pairs);
        zip_bytes(rows.at[0], chroma, image_row(out, y), 2 * pairs);
        break;
    case CAMSIEVE_FORMAT_UYVY:
        zip_bytes(rows.at[1], rows.at[2], chroma, pairs);
        zip_bytes(chroma, rows.at[0], image_row(out, y), 2 * pairs);
        break;
    case CAMSIEVE_FORMAT_NV12:
        if (y % 2 == 0)
            zip_bytes(rows.at[1], rows.at[2], plane_row(out, 1, y / 2), pairs);
        break;
    default:
        break;
    }
}

/* The one component that these weights take, or any if they take none; -1 if they take several. */
static int sole_component(const int16_t weights[COMPONENTS])
{
    if ((weights[0] != 0) + (weights[1] != 0) + (weights[2] != 0) > 1)
        return -1;
    return weights[1] ? 1 : weights[2] ? 2 : 0;
}

/* Give each pixel its own copy of subsampled chroma. */
static const uint8_t *widen_row(const uint8_t *row, uint8_t *wide, int width)
{
    zip_bytes(row, row, wide, divide_up(width, 2));
    return wide;
}

/* The part of a row of component `index` that shows the picture. `upper` and `lower` are the rows
 * of pixels that share it, and may be the same. */
static void pack_picture(const struct task *task, const struct band *band, int index,
                         struct component_rows upper, struct component_rows lower, uint8_t *out)
{
    const struct pack *pack = &task->with.pack;
    const int16_t *weights = pack->weights[index];
    int shift = component_of(&task->out[0], index).shift_x;
    int samples = (pack->width + shift) >> shift;
    int sole = sole_component(weights);
    if (sole >= 0 && (!weights[sole] || component_of(&task->in, sole).shift_x == shift)) {
        scale_row(weights[sole], pack->offsets[index], upper.at[sole], lower.at[sole], out,
                  samples);
        return;
    }

    struct mix mix = {.offset = pack->offsets[index]};
    for (int c = 0; c < COMPONENTS; c++) {
        int from = weights[c] ? c : 0; /* what counts for nothing needs no widening */
        mix.weights[c] = weights[c];
        mix.upper[c] = upper.at[from];
        mix.lower[c] = lower.at[from];
        if (!component_of(&task->in, from).shift_x)
            continue;
        mix.upper[c] = widen_row(upper.at[c], band_row(band, WIDE_UPPER_ROWS + c), pack->width);
        if (shift)
            mix.lower[c] = widen_row(lower.at[c], band_row(band, WIDE_LOWER_ROWS + c), pack->width);
    }
    if (shift)
        mix_shared_row(mix, out, pack->width);
    else if (sole >= 0)
        scale_row(weights[sole], mix.offset, mix.upper[sole], mix.upper[sole], out, pack->width);
    else
        mix_row(mix, out, pack->width);
}

static bool shows_picture(const struct pack *pack, int y)
{
    return y >= pack->y && y < pack->y + pack->height;
}

static void pack_row(const struct task *task, const struct band *band, int y,
                     struct component_rows upper, struct component_rows lower)
{
    const struct pack *pack = &task->with.pack;
    const struct image *out = &task->out[0];
    struct component_rows rows = components_at(out, y, band, RESULT_ROWS);
    /* YUYV and UYVY store whole pairs. */
    bool pairs = out->format == CAMSIEVE_FORMAT_YUYV || out->format == CAMSIEVE_FORMAT_UYVY;
    int width = out->width + (pairs && out->width % 2);
    for (int c = 0; c < image_channels(out); c++) {
        struct component to = component_of(out, c);
        if (y & to.shift_y)
            continue;
        int left = 0;
        int right = 0;
        if (shows_picture(pack, y)) {
            left = pack->x >> to.shift_x;
            right = (pack->x + pack->width + to.shift_x) >> to.shift_x;
            pack_picture(task, band, c, upper, to.shift_y ? lower : upper, rows.at[c] + left);
        }
        int end = (width + to.shift_x) >> to.shift_x;
        memset(rows.at[c], pack->black[c], (size_t)left);
        memset(rows.at[c] + right, pack->black[c], (size_t)(end - right));
    }
    write_components(out, y, rows, band);
}

/* Two rows that share their chroma are made together, by the band that has the upper one. */
static void pack_band(const struct task *task, const struct band *band)
{
    const struct pack *pack = &task->with.pack;
    const struct image *out = &task->out[0];
    int paired = has_paired_rows(out);
    for (int y = band->top + (band->top & paired); y < band->bottom; y += 1 + paired) {
        struct component_rows upper = {0};
        if (shows_picture(pack, y))
            upper = read_components(&task->in, y - pack->y, band, UPPER_ROWS);
        struct component_rows lower = upper;
        if (paired && shows_picture(pack, y + 1))
            lower = read_components(&task->in, y + 1 - pack->y, band, LOWER_ROWS);
        pack_row(task, band, y, upper, lower);
        if (paired && y + 1 < out->height)
            pack_row(task, band, y + 1, lower, lower);
    }
}

#endif
