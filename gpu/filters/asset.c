#include "filters/asset.h"

#include "base/error.h"
#include "camsieve_private.h"
#include "frame/frame.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* To BGR that covers this size, or with 0 by 0 in its own. Pictures are prepared on an engine of
 * their own, so that any thread may do it. */
static camsieve_status convert(camsieve_frame *in, int width, int height, camsieve_frame **out)
{
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.format = CAMSIEVE_FORMAT_BGR;
    target.width = width;
    target.height = height;
    target.fit = CAMSIEVE_FIT_COVER;
    camsieve_engine *engine = NULL;
    camsieve_stream *stream = NULL;
    camsieve_chain *chain = NULL;
    camsieve_status status = camsieve_engine_create(&options, &engine);
    if (status == CAMSIEVE_OK)
        status = camsieve_stream_create(engine, &stream);
    if (status == CAMSIEVE_OK)
        status = camsieve_chain_parse("none", &chain, NULL);
    if (status == CAMSIEVE_OK)
        status = camsieve_stream_run(stream, chain, in, 0, &target, 1, out);
    camsieve_chain_release(chain);
    camsieve_stream_destroy(stream);
    camsieve_engine_destroy(engine);
    return status;
}

camsieve_status asset_read_picture(struct asset *asset, const camsieve_chain_options *options)
{
    char problem[ERROR_TEXT_SIZE] = "this program cannot read pictures";
    camsieve_frame *frame = NULL;
    camsieve_status status = CAMSIEVE_ERROR_CHAIN;
    if (options->read_picture) {
        strcpy(problem, "it cannot be read");
        status = options->read_picture(options->user, asset->path, &frame, problem, sizeof problem);
    }
    if (status == CAMSIEVE_OK) {
        status = convert(frame, 0, 0, &asset->picture);
        snprintf(problem, sizeof problem, "%s", camsieve_last_error());
        camsieve_frame_release(frame);
    }
    if (status == CAMSIEVE_ERROR_MEMORY)
        return FAIL(status, "%s: %s", asset->path, problem);
    if (status != CAMSIEVE_OK)
        return FAIL(CAMSIEVE_ERROR_CHAIN, "'%s' is neither a colour nor a picture: %s", asset->path,
                    problem);
    return CAMSIEVE_OK;
}

static int16_t grid_value(double value)
{
    return (int16_t)lround(value * 255 * CUBE_LEVEL);
}

camsieve_status asset_read_cube(struct asset *asset)
{
    camsieve_status status = cube_file_read(asset->path, &asset->cube);
    const struct cube_table *cube = &asset->cube.cube;
    if (status != CAMSIEVE_OK || !cube->size)
        return status;
    size_t points = (size_t)cube->size * (size_t)cube->size * (size_t)cube->size;
    asset->grid = malloc(points * sizeof *asset->grid);
    if (!asset->grid)
        return FAIL_MEMORY();
    for (size_t i = 0; i < points; i++)
        asset->grid[i] = (struct cube_point){.r = grid_value(cube->rows[i][0]),
                                             .g = grid_value(cube->rows[i][1]),
                                             .b = grid_value(cube->rows[i][2])};
    return CAMSIEVE_OK;
}

camsieve_status asset_create(const char *path, struct asset **asset)
{
    size_t path_bytes = strlen(path) + 1;
    struct asset *made = calloc(1, sizeof *made + path_bytes);
    if (!made)
        return FAIL_MEMORY();
    atomic_init(&made->references, 1);
    pthread_mutex_init(&made->lock, NULL);
    memcpy(made->path, path, path_bytes);
    *asset = made;
    return CAMSIEVE_OK;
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
    free(asset->grid);
    camsieve_frame_release(asset->picture);
    camsieve_frame_release(asset->fitted);
    pthread_mutex_destroy(&asset->lock);
    free(asset);
}

camsieve_status asset_cover(struct asset *asset, int width, int height, camsieve_frame **fitted)
{
    pthread_mutex_lock(&asset->lock);
    camsieve_frame *last = asset->fitted;
    bool fits = last && last->image.width == width && last->image.height == height;
    *fitted = fits ? camsieve_frame_retain(last) : NULL;
    pthread_mutex_unlock(&asset->lock);
    if (fits)
        return CAMSIEVE_OK;

    camsieve_status status = convert(asset->picture, width, height, fitted);
    if (status != CAMSIEVE_OK)
        return status;
    pthread_mutex_lock(&asset->lock);
    last = asset->fitted;
    asset->fitted = camsieve_frame_retain(*fitted);
    pthread_mutex_unlock(&asset->lock);
    camsieve_frame_release(last);
    return CAMSIEVE_OK;
}
