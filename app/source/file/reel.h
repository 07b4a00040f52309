/* A video file as an endless run of frames: each pass through it begins where the last one ends.
 * Damage is passed over in silence. For one thread at a time.
 */
#ifndef APP_SOURCE_FILE_REEL_H
#define APP_SOURCE_FILE_REEL_H

#include "media/fill.h"

#include <stdatomic.h>

/* When a frame shows. Times count from the first frame of the first pass. */
struct reel_place {
    int64_t start_ns, end_ns; /* the next frame starts at the end */
    int64_t pass_start_ns;
    int64_t length_ns; /* of a pass; 0 until the end of one has been met */
};

struct reel;

/* Open a file and decode its first frame. For a still it succeeds and sets *reel to NULL. The
 * engine and `is_cancelled` must outlive the reel; once that is set, calls fail promptly. */
bool reel_open(const char *path, camsieve_engine *engine, const atomic_bool *is_cancelled,
               struct reel **reel, struct fault *fault);
void reel_close(struct reel *reel); /* accepts NULL */

/* The next frame, as it is stored and with its turn. After false, jump before going on. */
bool reel_next(struct reel *reel, camsieve_frame **frame, struct reel_place *place,
               struct fault *fault);

/* Whether a jump from one frame to a time is likely to cost less than decoding up to it. Any
 * thread may call this at any time. */
bool reel_jump_pays(const struct reel *reel, const struct reel_place *from, int64_t time_ns);

/* Go on from a key frame before that time, or else from the start of its pass. Where that is
 * depends on the arguments alone, not on how far the reel has been read. A zeroed place and a time
 * of 0 start over. */
bool reel_jump(struct reel *reel, const struct reel_place *from, int64_t time_ns,
               struct fault *fault);

#endif
