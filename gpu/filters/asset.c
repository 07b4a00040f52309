#include "filters/asset.h"

#include "base/error.h"
#include "camsieve_private.h"
#include "frame/frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Atomic camsieve_picture_reader picture_reader;

void camsieve_set_picture_reader(camsieve_picture_reader reader)
{
    picture_reader = reader;
}

/* Pictures are prepared by the engine's own filters, on an engine of their own. */
static camsieve_status filter_once(const char *chain_text, camsieve_frame *in, camsieve_frame **out)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    camsieve_engine *engine = NULL;
    camsieve_chain *chain = NULL;
    camsieve_status status = camsieve_engine_create(&options, &engine);
    if (status == CAMSIEVE_OK)
        status = camsieve_chain_parse(chain_text, &chain, NULL);
    const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_BGR};
    if (status == CAMSIEVE_OK)
        status = camsieve_run(engine, chain, in, &output, 1, out);
    camsieve_chain_release(chain);
    camsieve_engine_destroy(engine);
    return status;
}

static camsieve_status read_picture(struct asset *asset)
{
    camsieve_picture_reader reader = picture_reader;
    char problem[ERROR_TEXT_SIZE] = "this program cannot read pictures";
    camsieve_frame *frame = NULL;
    camsieve_status status =
        reader ? reader(asset->path, &frame, problem, sizeof problem) : CAMSIEVE_ERROR_CHAIN;
    if (status == CAMSIEVE_ERROR_MEMORY)
        return FAIL(CAMSIEVE_ERROR_MEMORY, "%s: %s", asset->path, problem);
    if (status != CAMSIEVE_OK)
        return FAIL(CAMSIEVE_ERROR_CHAIN, "'%s' is neither a colour nor a picture: %s", asset->path,
                    problem);
    status = filter_once("none", frame, &asset->picture);
    camsieve_frame_release(frame);
    return status;
}

static camsieve_status read_cube(struct asset *asset)
{
    return cube_file_read(asset->path, &asset->cube);
}

static camsieve_status load(const char *path, camsieve_status (*read)(struct asset *asset),
                            struct asset **asset)
{
    size_t path_bytes = strlen(path) + 1;
    struct asset *made = calloc(1, sizeof *made + path_bytes);
    if (!made)
        return FAIL_MEMORY();
    atomic_init(&made->references, 1);
    memcpy(made->path, path, path_bytes);
    camsieve_status status = read ? read(made) : CAMSIEVE_OK;
    if (status == CAMSIEVE_OK)
        *asset = made;
    else
        asset_release(made);
    return status;
}

camsieve_status asset_load_cube(const char *path, struct asset **asset)
{
    return load(path, read_cube, asset);
}

camsieve_status asset_load_picture(const char *path, struct asset **asset)
{
    return load(path, read_picture, asset);
}

camsieve_status asset_name(const char *path, struct asset **asset)
{
    return load(path, NULL, asset);
}

void asset_retain(struct asset *asset)
{
    if (asset)
        atomic_fetch_add(&asset->references, 1);
}

void asset_release(struct asset *asset)
{
    if (!asset || atomic_fetch_sub(&asset->references, 1) != 1)
        return;
    cube_file_free(&asset->cube);
    camsieve_frame_release(asset->picture);
    free(asset);
}

camsieve_status asset_cover(const struct asset *asset, int width, int height, uint8_t *pixels)
{
    const struct image *picture = &asset->picture->image;
    char chain[64];
    snprintf(chain, sizeof chain, "crop=%d:%d,scale=%d:%d",
             clamp_int(picture->height * width / height, 1, picture->width),
             clamp_int(picture->width * height / width, 1, picture->height), width, height);
    camsieve_frame *fitted = NULL;
    camsieve_status status = filter_once(chain, asset->picture, &fitted);
    size_t row_bytes = 3 * (size_t)width;
    for (int y = 0; status == CAMSIEVE_OK && y < height; y++)
        memcpy(pixels + (size_t)y * row_bytes, image_row(&fitted->image, y), row_bytes);
    camsieve_frame_release(fitted);
    return status;
}
