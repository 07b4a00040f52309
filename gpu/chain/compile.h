/* From a chain to a plan: each stage's recipe adds its passes, and then each target its own. */
#ifndef GPU_CHAIN_COMPILE_H
#define GPU_CHAIN_COMPILE_H

#include "plan/plan.h"

/* The caller owns the plan, and must keep the job's chain alive for as long as it uses the plan.
 * If a stage cannot run on this input, the error text begins with that stage. */
camsieve_status chain_compile(const struct job *job, struct plan **plan);

#endif
