/* The passes from a stage's picture to what a target asks for: cropping, scaling and packing. */
#ifndef GPU_CHAIN_TARGET_H
#define GPU_CHAIN_TARGET_H

#include "plan/planner.h"

/* Make the planner's current picture into the target's, with as few passes as will do it. */
void add_target(struct planner *planner, const camsieve_target *target);

#endif
