#include "plan/scratch.h"

#include "base/error.h"
#include "frame/format.h"

camsieve_status scratch_reserve(struct scratch *scratch, struct allocator *allocator, size_t bytes)
{
    if (bytes <= scratch->bytes)
        return CAMSIEVE_OK;
    scratch_free(scratch, 1, allocator);
    bytes = round_up(bytes, PAGE_BYTES);
    scratch->memory = allocator->allocate(bytes);
    if (!scratch->memory)
        return FAIL(CAMSIEVE_ERROR_MEMORY, "out of %s for %zu bytes", allocator->name, bytes);
    scratch->bytes = bytes;
    allocator->allocations++;
    return CAMSIEVE_OK;
}

camsieve_status scratch_reserve_ample(struct scratch *scratch, struct allocator *allocator,
                                      size_t bytes)
{
    return bytes <= scratch->bytes ? CAMSIEVE_OK : scratch_reserve(scratch, allocator, 2 * bytes);
}

void scratch_free(struct scratch *scratch, int count, const struct allocator *allocator)
{
    for (int i = 0; i < count; i++) {
        if (scratch[i].memory)
            allocator->release(scratch[i].memory);
        scratch[i] = (struct scratch){0};
    }
}

static bool needs_memory(const struct picture *picture, const struct image *image)
{
    return picture_is_used(picture) && !image->planes[0];
}

camsieve_status scratch_place(struct scratch scratch[MAX_PICTURES], struct allocator *allocator,
                              const struct plan *plan, struct image images[])
{
    /* Grow everything first, since growing moves memory that pictures share. */
    for (int i = 0; i < plan->picture_count; i++) {
        const struct picture *picture = &plan->pictures[i];
        if (!needs_memory(picture, &images[i]))
            continue;
        camsieve_status status =
            scratch_reserve(&scratch[picture->scratch], allocator, image_bytes(&picture->shape));
        if (status != CAMSIEVE_OK)
            return status;
    }
    for (int i = 0; i < plan->picture_count; i++)
        if (needs_memory(&plan->pictures[i], &images[i]))
            image_place(&images[i], scratch[plan->pictures[i].scratch].memory);
    return CAMSIEVE_OK;
}
