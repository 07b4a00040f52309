/* A camera as a source. Once it has started, nothing that the camera does ends the run: it is
 * waited for, restarted and found again, and each change is said once.
 *
 *   camera.c    what to do and say when       link.c     one camera, across its absences
 *   feed.h      one opening of it             identity.c how it is recognised
 */
#ifndef APP_SOURCE_CAMERA_CAMERA_H
#define APP_SOURCE_CAMERA_CAMERA_H

#include "source/source.h"

extern const struct source_driver camera_source;

/* Whether the input names a camera or, without an input, whether there is one. */
bool camera_claims(const struct source_config *config);

/* The most frames from the pool that a camera holds at once. */
int camera_frames_held(int threads);

#endif
