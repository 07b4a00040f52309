#ifndef GPU_PLAN_FUSE_H
#define GPU_PLAN_FUSE_H

#include "plan/plan.h"

/* Turn a pass for each step of each filter into as few as give the same outputs, and count each
 * picture's readers. */
void fuse_passes(struct plan *plan);

#endif
