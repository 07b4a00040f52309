/* A chain for a small copy of a picture, which gives what the real chain gives on the real one. */
#ifndef APP_UI_PREVIEW_MINIATURE_H
#define APP_UI_PREVIEW_MINIATURE_H

#include "camsieve_private.h"
#include "media/bitmap.h"

struct miniature {
    camsieve_chain *chain; /* the caller's to release */
    struct size real_size; /* of the real chain's result */
};

/* Arguments in pixels shrink with the picture, and a stage that then does nothing visible is left
 * out. No stage makes a picture much larger than `small`. It reads no file. If the real chain does
 * not fit a picture of size `real`, it fails, and camsieve_last_error() says why. */
camsieve_status miniature_make(camsieve_chain *chain, struct size real, struct size small,
                               struct miniature *miniature);

#endif
