#include "cuda/assets.h"

#include "cuda/device.h"
#include "frame/format.h"
#include "frame/frame.h"

static bool plan_uses(const struct plan *plan, const camsieve_frame *frame)
{
    for (int i = 0; frame && i < plan->picture_count; i++)
        if (plan->pictures[i].fitted == frame)
            return true;
    return false;
}

/* The place that holds the frame, or else the first that this plan does not need. A stage names at
 * most one picture, so there is one. */
static int place_for(const struct gpu_assets *assets, const struct plan *plan,
                     const camsieve_frame *frame)
{
    for (int i = 0; i < CAMSIEVE_MAX_STAGES; i++)
        if (assets->frames[i] == frame)
            return i;
    int place = 0;
    while (plan_uses(plan, assets->frames[place]))
        place++;
    return place;
}

static camsieve_status upload(struct gpu_assets *assets, int place, struct allocator *allocator,
                              camsieve_frame *frame, cudaStream_t stream)
{
    camsieve_frame_release(assets->frames[place]);
    assets->frames[place] = NULL;
    const struct image *image = &frame->image;
    struct scratch *copy = &assets->copies[place];
    camsieve_status status = scratch_reserve(copy, allocator, image_bytes(image));
    if (status != CAMSIEVE_OK)
        return status;
    struct image to = *image;
    image_place(&to, copy->memory);
    status = device_check(cudaMemcpy2DAsync(to.planes[0], to.strides[0], image->planes[0],
                                            image->strides[0], 3 * (size_t)image->width,
                                            (size_t)image->height, cudaMemcpyDefault, stream),
                          "copying a filter's picture to the GPU");
    if (status == CAMSIEVE_OK)
        assets->frames[place] = camsieve_frame_retain(frame);
    return status;
}

camsieve_status gpu_assets_place(struct gpu_assets *assets, struct allocator *allocator,
                                 const struct plan *plan, struct image images[],
                                 cudaStream_t stream)
{
    for (int i = 0; i < plan->picture_count; i++) {
        camsieve_frame *frame = plan->pictures[i].fitted;
        if (!frame)
            continue;
        int place = place_for(assets, plan, frame);
        camsieve_status status = assets->frames[place] == frame
                                     ? CAMSIEVE_OK
                                     : upload(assets, place, allocator, frame, stream);
        if (status != CAMSIEVE_OK)
            return status;
        image_place(&images[i], assets->copies[place].memory);
    }
    return CAMSIEVE_OK;
}

void gpu_assets_free(struct gpu_assets *assets, const struct allocator *allocator)
{
    for (int i = 0; i < CAMSIEVE_MAX_STAGES; i++)
        camsieve_frame_release(assets->frames[i]);
    scratch_free(assets->copies, CAMSIEVE_MAX_STAGES, allocator);
}
