/* The frames that a camera has lost or damaged. One that is being pulled out fails many buffers. So
 * they are counted, and damage is reported, only once a good frame or a stall shows that the camera
 * is still there.
 */
#ifndef APP_SOURCE_CAMERA_LOSSES_H
#define APP_SOURCE_CAMERA_LOSSES_H

#include "source/camera/feed.h"

#include <pthread.h>

struct losses {
    int unconfirmed;
    int64_t drops;       /* confirmed, and not yet passed on as SOURCE_DROPPED */
    struct fault damage; /* of the latest damaged frame since a good one; else empty */
    bool has_good_frame; /* since the stream began */
    int64_t next_report_ns;

    pthread_mutex_t lock;  /* guards the next */
    struct fault reported; /* by a run, and not yet taken over as `damage`; else empty */
};

#define LOSSES_INIT ((struct losses){.lock = PTHREAD_MUTEX_INITIALIZER})

/* A stream begins: forget what is unconfirmed. */
void losses_restart(struct losses *losses);

/* A run has found a frame damaged, and has counted it. Any thread may call this. */
void losses_report(struct losses *losses, const char *cause);

/* Call it before each read. While it is true, only a frame that was decoded may pass as good: at
 * the start of a stream, and after damage. Otherwise that is left to the run, which is sooner. */
bool losses_need_proof(struct losses *losses);

void losses_add(struct losses *losses, const struct feed_result *result);
void losses_confirm(struct losses *losses);

/* A good frame has come: confirm the losses, and report damage at most once a minute. Many cameras
 * begin every stream with a corrupt frame, so damage before the first good one is not reported. */
void losses_settle(struct losses *losses, const char *path, int64_t now_ns);

#endif
