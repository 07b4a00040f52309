/* PASS_PACK */
#ifndef GPU_CPU_LOOPS_PACK_H
#define GPU_CPU_LOOPS_PACK_H

#include "cpu/loops/band.h"

static void pack_band(const struct task *task, const struct band *band)
{
    const struct pack *pack = &task->with.pack;
    const struct image *out = &task->out[0];
    struct component in[COMPONENTS] = {0};
    for (int c = 0; pack->width && c < COMPONENTS; c++)
        in[c] = component_of(&task->in, c);
    /* YUYV and UYVY store whole pairs. */
    bool pairs = out->format == CAMSIEVE_FORMAT_YUYV || out->format == CAMSIEVE_FORMAT_UYVY;
    int width = out->width + (pairs && out->width % 2);
    for (int c = 0; c < image_channels(out); c++) {
        const struct component to = component_of(out, c);
        for (int y = band->top + (band->top & to.shift_y); y < band->bottom; y += 1 + to.shift_y)
            for (int x = 0; x < width; x += 1 + to.shift_x)
                *component_at(&to, x, y) = pack_sample(pack, in, c, x, y, to.shift_x, to.shift_y);
    }
}

#endif
