#include "cuda/bus_load.h"

#include "base/error.h"
#include "camsieve_private.h"
#include "frame/frame.h"

static int plane_chunks(const struct image *image, int plane)
{
    size_t bytes = camsieve_format_row_bytes(image->format, plane, image->width) *
                   (size_t)camsieve_format_rows(image->format, plane, image->height);
    return (int)(round_up(bytes, CHUNK_BYTES) / CHUNK_BYTES);
}

camsieve_status bus_load_describe(const struct plan *plan, camsieve_frame *const frames[],
                                  struct bus_load *load)
{
    /* The kernel takes a step for each chunk of a grey frame of this size. A larger plane is split
     * into several runs, and no format then needs more than MAX_READ_RUNS. */
    const struct image *input = &frames[INPUT_PICTURE]->image;
    int lines = divide_up(input->width * input->height, ROW_ALIGNMENT);
    *load = (struct bus_load){.length = lines * (ROW_ALIGNMENT / CHUNK_BYTES)};
    bool all_pinned = frames[INPUT_PICTURE]->mapped;

    for (int plane = 0; plane < plan_input_planes(plan); plane++) {
        int chunks = plane_chunks(input, plane);
        for (int at = 0; at < chunks; at += load->length)
            load->reads[load->read_count++] =
                (struct chunk_run){input->planes[plane] + (size_t)at * CHUNK_BYTES,
                                   min_int(load->length, chunks - at)};
    }
    for (int i = INPUT_PICTURE + 1; i < plan->picture_count; i++) {
        if (!plan->pictures[i].watched)
            continue;
        all_pinned = all_pinned && frames[i]->mapped;
        /* A pool frame's planes lie in one block, so one run can stand for them all. */
        const struct image *result = &frames[i]->image;
        struct chunk_run *run = &load->writes[load->write_count++];
        *run = (struct chunk_run){result->planes[0], 0};
        for (int plane = 0; plane < camsieve_format_planes(result->format); plane++)
            run->chunks += plane_chunks(result, plane);
    }
    return all_pinned ? CAMSIEVE_OK
                      : FAIL(CAMSIEVE_ERROR_ARGUMENT, "the bus-limit kernel needs pinned frames");
}
