/* A change of look, which keeps the set-up and never shows what that has hidden. */
#ifndef APP_COMMAND_LOOK_H
#define APP_COMMAND_LOOK_H

#include "camsieve.h"

/* Make the chain that follows `current` when the user chooses `chosen`, which is NULL for no look.
 * On failure *merged is NULL, and camsieve_last_error() says why.
 *
 * The set-up stays, and the new look goes after it. A set-up stage of `chosen` takes the place of
 * one of the same filter. But what a crop or a zoom shows depends on the geometry before it:
 *   - One that stays keeps that geometry, and a stage that would change it goes after.
 *   - A new one gets the geometry of its own chain, and the old set-up goes after.
 * Between a stage of one chain and a stage of the other, the order of placement.h holds.
 *
 * `is_return`: it is the chain that the run began with. That comes first and whole where it can,
 * so that it shows no more than it did then.
 */
camsieve_status look_merge(const camsieve_chain *current, const camsieve_chain *chosen,
                           bool is_return, camsieve_chain **merged);

#endif
