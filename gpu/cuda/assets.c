#include "cuda/assets.h"

#include "cuda/device.h"
#include "frame/format.h"
#include "frame/frame.h"

/* Streams that share an engine take turns, so a picture may be needed again after a few runs
 * without it. After this many, a new picture takes its memory instead of more. */
enum { STALE_AFTER_RUNS = 8 };

static struct gpu_asset *copy_of(struct gpu_assets *assets, const camsieve_frame *frame)
{
    for (int i = 0; frame && i < MAX_ASSETS; i++)
        if (assets->places[i].serial == frame->serial)
            return &assets->places[i];
    return NULL;
}

/* The first that is empty or stale, or else the least recently used. */
static struct gpu_asset *free_place(struct gpu_assets *assets)
{
    struct gpu_asset *oldest = assets->places;
    for (int i = 0; i < MAX_ASSETS; i++) {
        struct gpu_asset *place = &assets->places[i];
        if (!place->serial || assets->runs - place->last_run > STALE_AFTER_RUNS)
            return place;
        if (place->last_run < oldest->last_run)
            oldest = place;
    }
    return oldest;
}

static camsieve_status upload(struct gpu_asset *place, struct allocator *allocator,
                              const camsieve_frame *frame, cudaStream_t stream)
{
    place->serial = 0;
    const struct image *image = &frame->image;
    camsieve_status status = scratch_reserve(&place->copy, allocator, image_bytes(image));
    if (status != CAMSIEVE_OK)
        return status;
    struct image to = *image;
    image_place(&to, place->copy.memory);
    status = device_check(cudaMemcpy2DAsync(to.planes[0], to.strides[0], image->planes[0],
                                            image->strides[0], 3 * (size_t)image->width,
                                            (size_t)image->height, cudaMemcpyDefault, stream),
                          "copying a filter's picture to the GPU");
    if (status == CAMSIEVE_OK)
        place->serial = frame->serial;
    return status;
}

camsieve_status gpu_assets_place(struct gpu_assets *assets, struct allocator *allocator,
                                 const struct plan *plan, camsieve_frame *const frames[],
                                 struct image images[], cudaStream_t stream)
{
    /* Those that are there come first, so that none of them loses its place to another. */
    assets->runs++;
    for (int i = 0; i < plan->picture_count; i++) {
        struct gpu_asset *place = copy_of(assets, plan->pictures[i].asset ? frames[i] : NULL);
        if (place)
            place->last_run = assets->runs;
    }
    for (int i = 0; i < plan->picture_count; i++) {
        const camsieve_frame *frame = plan->pictures[i].asset ? frames[i] : NULL;
        if (!frame)
            continue;
        struct gpu_asset *place = copy_of(assets, frame);
        if (!place) {
            place = free_place(assets);
            place->last_run = assets->runs;
            camsieve_status status = upload(place, allocator, frame, stream);
            if (status != CAMSIEVE_OK)
                return status;
        }
        image_place(&images[i], place->copy.memory);
    }
    return CAMSIEVE_OK;
}

void gpu_assets_free(struct gpu_assets *assets, const struct allocator *allocator)
{
    for (int i = 0; i < MAX_ASSETS; i++)
        scratch_free(&assets->places[i].copy, 1, allocator);
}
