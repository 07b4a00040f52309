/* Plays the video or animation that a chain names, in a loop and by the times that it is asked
 * for. docs/inputs.md gives the rules.
 */
#ifndef APP_SOURCE_FILE_CLIP_H
#define APP_SOURCE_FILE_CLIP_H

#include "camsieve.h"

/* A camsieve_clip_opener. It prints nothing, and any thread may call it. A name that leads to no
 * file is left to the picture reader, as a still is. The clip's frames are upright BGR of the size
 * asked for, and may outlive it. */
camsieve_status clip_open(void *user, const char *path, camsieve_clip *opened, char *problem,
                          size_t size);

#endif
