/* A file that a chain names. It is read once, when the chain is parsed, and never changes. */
#ifndef GPU_FILTERS_ASSET_H
#define GPU_FILTERS_ASSET_H

#include "filters/cube_file.h"

#include <stdatomic.h>

struct asset {
    atomic_int references;
    struct cube_file cube;   /* one of these two */
    camsieve_frame *picture; /* BGR */
    char path[];
};

/* On failure the error text names the path. */
camsieve_status asset_load_cube(const char *path, struct asset **asset);
camsieve_status asset_load_picture(const char *path, struct asset **asset);

/* The path alone, for a chain that is only printed. */
camsieve_status asset_name(const char *path, struct asset **asset);

/* Both accept NULL. */
void asset_retain(struct asset *asset);
void asset_release(struct asset *asset);

/* The middle of the picture, scaled to cover width by height, as unpadded BGR rows. */
camsieve_status asset_cover(const struct asset *asset, int width, int height, uint8_t *pixels);

#endif
