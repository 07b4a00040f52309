/* A chain whose stages can be switched off, and come back in their place with their strength. */
#ifndef APP_COMMAND_STAGES_H
#define APP_COMMAND_STAGES_H

#include "camsieve.h"

/* Starts zeroed. */
struct stages {
    camsieve_chain *all;              /* those that are off included */
    camsieve_chain *on;               /* the chain to run */
    bool is_off[CAMSIEVE_MAX_STAGES]; /* stage 1 first */
};

/* Start again from this chain, taking a reference. NULL frees everything. */
void stages_reset(struct stages *stages, camsieve_chain *chain);

void stages_copy(struct stages *stages, const struct stages *from);

/* `filters` is one name, or several with commas between them, which are switched as one. False if
 * switching them on may need new stages: that is for stages_switch_on(). */
bool stages_can_toggle(const struct stages *stages, const char *filters);

/* If these fail, nothing has changed and camsieve_last_error() says why. */

/* All go off if any is on. A mirror before an off-centre crop or zoom stays, and does not count. */
camsieve_status stages_toggle(struct stages *stages, const char *filters);

/* Bring back the stages of these filters. Where there is none, the one of `wanted` enters. */
camsieve_status stages_switch_on(struct stages *stages, const camsieve_chain *wanted);

camsieve_status stages_adjust(struct stages *stages, int steps);

/* `after` is `before` with another strength. Replace *chain by one in which the set-up stages that
 * it shares with `before` have changed likewise. */
camsieve_status stages_pass_on_strength(const camsieve_chain *before, const camsieve_chain *after,
                                        camsieve_chain **chain);

#endif
