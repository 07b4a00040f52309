#include "person.h"

#include "media/jpeg_encoder.h"
#include "reference/figure.h"

#include <stdlib.h>

#define NOISE_LEVELS 4.7

void person_draw(int index, int count, struct bitmap bgr, uint8_t *mask)
{
    struct figure people[MAX_FIGURES];
    int people_count = pose_people("waving", (double)index / count, people);
    draw_people(people, people_count, bgr.width, bgr.height, bgr.pixels, bgr.stride, mask,
                (size_t)bgr.width);
    expose_picture(1, NOISE_LEVELS, (uint32_t)index, bgr.width, bgr.height, bgr.pixels, bgr.stride);
}

void person_jpegs_make(struct coded_frame frames[], int count, int width, int height)
{
    const struct jpeg_settings settings = {CALL_FRAME_STYLE.quality, .shares_chroma = true,
                                           .pixel_ratio = {1, 1}};
    size_t stride = 3 * (size_t)width;
    const struct bitmap bgr = {malloc(stride * (size_t)height), stride, width, height, 3};
    if (!bgr.pixels)
        die("out of memory");
    for (int i = 0; i < count; i++) {
        person_draw(i, count, bgr, NULL);
        if (!(frames[i].bytes = encode_jpeg(&bgr, settings, &frames[i].size)))
            die("out of memory");
    }
    free(bgr.pixels);
}

void workload_show_person(struct workload *workload)
{
    const struct workload_spec *spec = &workload->spec;
    if (spec->format == CAMSIEVE_FORMAT_JPEG) {
        coded_frames_free(workload->jpegs, workload->rotation);
        person_jpegs_make(workload->jpegs, workload->rotation, spec->width, spec->height);
        return;
    }
    for (int i = 0; i < workload->rotation; i++) {
        person_draw(i, workload->rotation, bitmap_of(workload->pageable[i]), NULL);
        if (workload->pinned[i])
            person_draw(i, workload->rotation, bitmap_of(workload->pinned[i]), NULL);
    }
}
