/* What the overlay says of a run: its marks, rates, notices, hint and help. */
#ifndef APP_UI_READOUT_H
#define APP_UI_READOUT_H

#include "command/state.h"
#include "ui/draw/overlay.h"

/* Starts zeroed. */
struct readout {
    struct overlay overlay;
    int64_t opened_ns;      /* of the first update */
    int64_t rates_until_ns; /* set it to 0 for new figures at the next update */
    bool has_found_keys;    /* the help or the panel has been open, so the hint can go */
};

void readout_update(struct readout *readout, const struct run_state *state,
                    const struct pipeline_status *status, bool has_frame);

#endif
