#ifndef GPU_CHAIN_CHAIN_H
#define GPU_CHAIN_CHAIN_H

#include "base/error.h"
#include "filters/filter.h"

#include <stdatomic.h>

/* Ignored around names and arguments. */
#define CHAIN_SPACES " \t\r\n"

#define FAIL_TOO_LONG()                                                                            \
    FAIL(CAMSIEVE_ERROR_LIMIT, "the chain is beyond the limit of %d stages", CAMSIEVE_MAX_STAGES)

struct camsieve_chain {
    atomic_int references;
    int length;
    struct stage stages[CAMSIEVE_MAX_STAGES]; /* stage 1 is stages[0] */
    char *text;
};

/* A new chain with copies of these stages. It ignores their `text` and makes its own, and it takes
 * a reference to each asset and model. */
camsieve_status chain_create(const struct stage stages[], int length, camsieve_chain **chain);

/* Those references, of one stage. */
void stage_release(const struct stage *stage);

/* NULL unless a stage needs a mask of the people. */
const struct model *chain_model(const camsieve_chain *chain);

/* The value that an argument takes when it is left out, given those before it.
 * False if it may not be left out. */
bool stage_default(const struct stage *stage, int index, int *value);

#endif
