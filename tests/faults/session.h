/* Sweeps through an engine's life: its start and end, and each kind of change to what it runs. */
#ifndef SESSION_H
#define SESSION_H

#include "trial.h"

enum machine {
    ON_CPU,         /* CUDA is never started */
    ON_GPU,         /* results must equal the CPU's */
    ON_PRETEND_GPU, /* no pixel is looked at */
};

/* These skip the test if CUDA is needed and does not start. */
void sweep_starts(enum machine machine, enum call_kind kind);
void sweep_changes(enum machine machine, enum call_kind kind);

/* A chain that names a table and a picture. */
const char *chain_with_files(void);

#endif
