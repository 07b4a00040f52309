/* Where a stage enters a chain: so that it looks right, and never changes what another one hides.
 * Places count from 0, and a stage enters before the one that has its place now.
 */
#ifndef APP_COMMAND_PLACEMENT_H
#define APP_COMMAND_PLACEMENT_H

#include "camsieve_private.h"

/* Whether it is mirror, flip, rotate, scale, crop or zoom. */
bool placement_is_geometry(camsieve_pick stage);

/* Whether it moves the picture's parts, as geometry and follow do. */
bool placement_moves_pixels(camsieve_pick stage);

/* Whether it draws a picture of its own, whose writing a later mirror would turn. */
bool placement_draws(camsieve_pick stage);

/* The first place that `entering` may have among these stages. */
int placement_earliest(const camsieve_pick stages[], int count, camsieve_pick entering);

/* Whether it would spoil `other` by coming after it. Their order is denoise, autolight, follow,
 * backdrop, portrait, overlay; and all of those but overlay come before the look. */
bool placement_belongs_before(camsieve_pick stage, camsieve_pick other);

/* The place of a stage that a key adds. */
int placement_for_key(const camsieve_pick stages[], int count, camsieve_pick entering);

#endif
