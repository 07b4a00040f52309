/* Reads files as small stills. Any thread may call these; they print nothing, and may take seconds.
 */
#ifndef APP_UI_PREVIEW_SMALL_PICTURE_H
#define APP_UI_PREVIEW_SMALL_PICTURE_H

#include "media/bitmap.h"

#include <stdatomic.h>

struct small_picture_request {
    struct size room; /* the picture is made as large as fits there, in its own shape */
    const atomic_bool *is_cancelled;
};

/* A camsieve_picture_reader whose `user` is a request. It gives BGR, and of a video the first
 * frame. */
camsieve_status small_picture_read(void *user, const char *path, camsieve_frame **frame,
                                   char *problem, size_t size);

/* A camsieve_overlay_reader, likewise. It takes no video. */
camsieve_status small_overlay_read(void *user, const char *path, camsieve_frame **frame,
                                   camsieve_frame **opacity, char *problem, size_t size);

#endif
