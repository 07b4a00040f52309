/* Whether a snapshot or a recording plays. */
#ifndef TESTS_SOAK_PLAYBACK_H
#define TESTS_SOAK_PLAYBACK_H

/* Decode all of a .png or .mp4 file, and count its frames. Returns NULL if it is whole and the
 * decoder reports no error, or else the reason, which lasts until the next call. */
const char *playback_problem(const char *path, long *frames);

#endif
