#include "serial.h"

#include "camsieve_private.h"
#include "frame/format.h"
#include "jpeg/libjpeg.h"
#include "jpeg/packet.h"
#include "ops/jpeg_block.h"
#include "ops/jpeg_slice.h"

#include <stdlib.h>
#include <string.h>

/* Full of rubbish, as memory is that another frame has used. */
static void *allocate(size_t count, size_t size)
{
    void *memory = malloc(count * size);
    if (!memory)
        abort();
    return memset(memory, 0x5a, count * size);
}

struct thread {
    struct jpeg_slice slice;
    struct jpeg_trace trace;
    int entry;
    const struct thread *source; /* NULL if its entry is fixed */
};

/* One round of all threads at once. False if none had anything to do. */
static bool run_round(const struct jpeg_scan *scan, struct thread threads[], int count)
{
    bool was_stale = false;
    for (struct thread *thread = threads; thread < threads + count; thread++)
        if (thread->entry != thread->trace.entry) {
            thread->trace =
                jpeg_trace_slice(scan, &scan->tables->codes, &thread->slice, thread->entry);
            was_stale = true;
        }
    for (struct thread *thread = threads; thread < threads + count; thread++)
        if (thread->source)
            thread->entry = thread->source->trace.exit;
    return was_stale;
}

static int settle_group(const struct jpeg_scan *scan, const struct jpeg_work *work, int group,
                        bool is_repair)
{
    const int own = group * JPEG_GROUP_SLICES;
    const int first = is_repair ? own : max_int(own - JPEG_LEAD_IN_SLICES, 0);
    const int count = min_int(own + JPEG_GROUP_SLICES, scan->slice_count) - first;
    struct thread threads[JPEG_GROUP_THREADS];
    const struct thread *source = threads;
    for (int i = 0; i < count; i++) {
        struct thread *thread = &threads[i];
        *thread = (struct thread){
            .slice = jpeg_slice_at(scan, first + i, jpeg_find_segment(scan, first + i)),
            .trace.entry = JPEG_NO_STATE,
            .entry = JPEG_START_STATE};
        if (is_repair) {
            thread->trace = work->records[first + i].trace;
            thread->entry = i ? thread->trace.entry : work->records[first - 1].trace.exit;
        }
        if (i && !thread->slice.is_first)
            thread->source = source;
        if (!thread->source || !jpeg_is_repeat(scan, &thread->slice))
            source = thread;
    }

    int rounds = 0;
    while (rounds < JPEG_GROUP_THREADS && run_round(scan, threads, count))
        rounds++;

    struct jpeg_sums sums = {0};
    for (int i = own - first; i < count; i++) {
        work->records[first + i] =
            (struct jpeg_record){threads[i].trace, sums, threads[i].slice.segment};
        sums = jpeg_add_sums(sums, threads[i].trace.sums);
    }
    work->group_sums[group] = sums;
    return rounds;
}

static bool list_blocks(const struct jpeg_scan *scan, const struct jpeg_work *work,
                        struct serial_outcome *outcome)
{
    const int groups = jpeg_group_count(scan);
    for (int i = 0; i < groups; i++)
        outcome->rounds = max_int(outcome->rounds, settle_group(scan, work, i, false));
    for (int i = 1; i < groups && outcome->repair_rounds < JPEG_REPAIR_ROUNDS; i++)
        if (jpeg_is_out_of_step(scan, work, i * JPEG_GROUP_SLICES))
            outcome->repair_rounds += settle_group(scan, work, i, true);
    struct jpeg_sums sums = {0};
    for (int i = 0; i < groups; i++) {
        work->groups_before[i] = sums;
        sums = jpeg_add_sums(sums, work->group_sums[i]);
    }
    bool is_clean = true;
    for (int i = 0; i < scan->slice_count; i++)
        is_clean &= jpeg_list_blocks(scan, &scan->tables->codes, work, i);
    return is_clean;
}

/* As on the GPU, doubt stops no later step. */
static bool decode_scan(const struct jpeg_scan *scan, const struct image *out,
                        struct serial_outcome *outcome)
{
    const struct jpeg_work work = {allocate(scan->slice_count, sizeof *work.records),
                                   allocate(jpeg_group_count(scan), sizeof *work.group_sums),
                                   allocate(jpeg_group_count(scan), sizeof *work.groups_before),
                                   allocate(scan->layout.blocks, sizeof *work.blocks)};
    bool is_clean = list_blocks(scan, &work, outcome);
    for (int plane = 0; plane < camsieve_format_planes(out->format); plane++) {
        const struct jpeg_component *component = &scan->layout.components[plane];
        int16_t coefficients[JPEG_COEFFICIENTS];
        for (int i = 0; i < jpeg_plane_blocks(component); i++)
            is_clean &= jpeg_decode_block(scan, &scan->tables->codes.tables[component->ac_table],
                                          work.blocks, plane, i, coefficients, 1,
                                          out->planes[plane], out->strides[plane]);
    }
    free(work.records);
    free(work.group_sums);
    free(work.groups_before);
    free(work.blocks);
    return is_clean;
}

static bool decode(const struct jpeg_description *description, const uint8_t *data, size_t size,
                   const struct image *out, struct serial_outcome *outcome)
{
    struct jpeg_scan scan;
    uint8_t *packet = allocate(1, jpeg_packet_room(description, size));
    uint8_t *padded = memcpy(allocate(1, size + JPEG_READ_AHEAD_BYTES), data, size);
    const size_t bytes = jpeg_packet_write(description, padded, size, packet, &scan);
    bool is_clean = false;
    if (bytes) {
        uint8_t *copy = memcpy(allocate(1, bytes), packet, bytes);
        jpeg_packet_place(&scan, copy);
        is_clean = decode_scan(&scan, out, outcome);
        free(copy);
    }
    free(padded);
    free(packet);
    return is_clean;
}

static struct image new_image(const camsieve_jpeg_header *header)
{
    struct image image = {
        .format = header->format, .width = header->width, .height = header->height};
    image_place(&image, allocate(1, image_bytes(&image)));
    return image;
}

static bool are_equal(const struct image *a, const struct image *b)
{
    for (int plane = 0; plane < camsieve_format_planes(a->format); plane++)
        for (int y = 0; y < camsieve_format_rows(a->format, plane, a->height); y++)
            if (memcmp(plane_row(a, plane, y), plane_row(b, plane, y),
                       camsieve_format_row_bytes(a->format, plane, a->width)))
                return false;
    return true;
}

struct serial_outcome serial_compare(const uint8_t *data, size_t size, int max_pixels)
{
    struct serial_outcome outcome = {0};
    camsieve_jpeg_header header;
    struct jpeg_description description;
    if (libjpeg_describe(data, size, &header, &description) != CAMSIEVE_OK ||
        (int64_t)header.width * header.height > max_pixels)
        return outcome;

    const struct image ours = new_image(&header), theirs = new_image(&header);
    libjpeg_decode(data, size, LIBJPEG_WHOLE, &theirs, &outcome.libjpeg_reads);
    outcome.is_clean =
        description.header_bytes && decode(&description, data, size, &ours, &outcome);
    outcome.is_equal = outcome.is_clean && outcome.libjpeg_reads && are_equal(&ours, &theirs);
    free(ours.planes[0]);
    free(theirs.planes[0]);
    return outcome;
}
