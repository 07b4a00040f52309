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

/* On the CPU, a stream whose chain changes after its first frame. A run that fails must leave what
 * the filters remember as it was. */
void sweep_stream(const char *first, const char *later);

/* It remembers, and names an overlay and a clip. It parses after chain_with_files(). */
#define LOW_LIGHT_CHAIN "denoise=50,autolight=50,overlay=logo.png,chromakey=green:70:30:50:sea.mp4"

/* A chain that names a table and a picture. */
const char *chain_with_files(void);

#endif
