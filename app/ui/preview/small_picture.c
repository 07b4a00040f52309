#include "ui/preview/small_picture.h"

#include "sink/converter.h"
#include "source/file/asset.h"
#include "source/file/demux.h"
#include "source/file/picture_reader.h"
#include "source/file/reel.h"

#include <stdio.h>
#include <unistd.h>

/* Replace *frame, which becomes NULL on failure. */
static camsieve_status shrink(camsieve_frame **frame, camsieve_format format, struct size room,
                              char *problem, size_t size)
{
    camsieve_target target = CAMSIEVE_TARGET_INIT;
    target.format = format;
    target.width = room.width;
    target.height = room.height;
    target.fit = CAMSIEVE_FIT_INSIDE;
    struct sink_converter converter = {0};
    camsieve_frame *small = NULL;
    const camsieve_status status = sink_converter_run(&converter, *frame, target, &small);
    if (status != CAMSIEVE_OK)
        snprintf(problem, size, "%s", camsieve_last_error());
    sink_converter_free(&converter);
    camsieve_frame_release(*frame);
    *frame = small;
    return status;
}

/* For a still, or a name that leads to no file, it succeeds and leaves *frame alone. */
static bool read_first_frame(const char *path, const atomic_bool *is_cancelled,
                             camsieve_frame **frame, struct fault *fault)
{
    if (!asset_check_path(path, fault))
        return false;
    if (access(path, F_OK) != 0 || demux_glance_finds_still(path))
        return true;
    camsieve_engine *engine = NULL;
    struct reel *reel = NULL;
    const bool is_read = asset_create_engine(&engine, fault) &&
                         reel_open(path, engine, is_cancelled, &reel, fault) &&
                         (!reel || reel_next(reel, frame, &(struct reel_place){0}, fault));
    reel_close(reel);
    camsieve_engine_destroy(engine);
    return is_read;
}

camsieve_status small_picture_read(void *user, const char *path, camsieve_frame **frame,
                                   char *problem, size_t size)
{
    const struct small_picture_request *request = user;
    struct fault fault;
    *frame = NULL;
    if (!read_first_frame(path, request->is_cancelled, frame, &fault))
        return asset_fail(&fault, problem, size);
    const camsieve_status status =
        *frame ? CAMSIEVE_OK : picture_read(NULL, path, frame, problem, size);
    return status == CAMSIEVE_OK ? shrink(frame, CAMSIEVE_FORMAT_BGR, request->room, problem, size)
                                 : status;
}

camsieve_status small_overlay_read(void *user, const char *path, camsieve_frame **frame,
                                   camsieve_frame **opacity, char *problem, size_t size)
{
    const struct small_picture_request *request = user;
    *frame = *opacity = NULL;
    camsieve_status status = overlay_read(NULL, path, frame, opacity, problem, size);
    if (status == CAMSIEVE_OK)
        status = shrink(frame, CAMSIEVE_FORMAT_BGR, request->room, problem, size);
    if (status == CAMSIEVE_OK && *opacity)
        status = shrink(opacity, CAMSIEVE_FORMAT_GREY, request->room, problem, size);
    if (status != CAMSIEVE_OK) {
        camsieve_frame_release(*frame);
        camsieve_frame_release(*opacity);
        *frame = *opacity = NULL;
    }
    return status;
}
