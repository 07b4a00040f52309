#ifndef GPU_PLAN_GAINS_H
#define GPU_PLAN_GAINS_H

#include "plan/plan.h"

/* Mark the look-up tables that only multiply. It comes after fusion, which changes tables. */
void find_gains(struct plan *plan);

#endif
