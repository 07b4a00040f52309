#include "cuda/bus_load.h"

#include "camsieve_private.h"
#include "error.h"
#include "frame.h"

static int plane_chunks(const struct image *image, int plane)
{
    size_t bytes = camsieve_format_row_bytes(image->format, plane, image->width) *
                   (size_t)camsieve_format_rows(image->format, plane, image->height);
    return (int)(round_up(bytes, CHUNK_BYTES) / CHUNK_BYTES);
}

static void add_runs(const struct image *image, int plane, int length, struct run runs[],
                     int *count)
{
    int chunks = plane_chunks(image, plane);
    for (int at = 0; at < chunks; at += length)
        runs[(*count)++] = (struct run){image->planes[plane] + (size_t)at * CHUNK_BYTES,
                                        min_int(length, chunks - at)};
}

camsieve_status bus_load_describe(const struct plan *plan, camsieve_frame *const frames[],
                                  struct bus_load *load)
{
    /* A run is as long as the largest grey frame, so that no frame needs more than three. */
    *load = (struct bus_load){0};
    for (int i = 0; i < plan->picture_count; i++) {
        if (!frames[i])
            continue;
        const struct image *image = &frames[i]->image;
        if (!frames[i]->mapped)
            return FAIL(CAMSIEVE_ERROR_ARGUMENT, "the bus-limit kernel needs pinned frames");
        int lines = divide_up(image->width * image->height, ROW_ALIGNMENT);
        load->length = max_int(load->length, lines * (ROW_ALIGNMENT / CHUNK_BYTES));
    }
    for (int plane = 0; plane < plan_input_planes(plan); plane++)
        add_runs(&frames[INPUT_PICTURE]->image, plane, load->length, load->reads,
                 &load->read_count);
    for (int i = INPUT_PICTURE + 1; i < plan->picture_count; i++)
        if (frames[i])
            add_runs(&frames[i]->image, 0, load->length, load->writes, &load->write_count);
    return CAMSIEVE_OK;
}
