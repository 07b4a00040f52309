/* Making a saved chain again, when the files and the model that it needs may have gone. */
#ifndef APP_RESUME_REBUILD_H
#define APP_RESUME_REBUILD_H

#include "pipeline/settings.h"
#include "resume/format.h"

/* The chain of those stages that can be made. If any cannot, *gap says why; otherwise its text is
 * empty. NULL if out of memory. It reads files, and prints nothing. */
camsieve_chain *rebuild_chain(const struct saved_state *state, struct chain_gap *gap);

#endif
