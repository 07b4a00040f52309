/* --resume: starting from what the last such run had, and keeping what this one has for the next.
 * All of it belongs to the main thread. Every function but resume_open() takes NULL for a run
 * without that option. In the order of their use:
 */
#ifndef APP_RESUME_RESUME_H
#define APP_RESUME_RESUME_H

#include "command/loop.h"
#include "options/options.h"
#include "pipeline/lifecycle.h"

struct resume;

/* Fill in what the command line has left open, and set config.ini's defaults for it aside. The
 * options then point into the result. It is NULL after a message, if memory ran out; any other
 * fault is kept for resume_prepare(). */
struct resume *resume_open(struct options *options);

/* Whether a run with windows and a live input is to switch its virtual camera on. */
bool resume_wants_virtual(const struct resume *resume);

/* Once the kind of run is settled: hide what must stay hidden, and say why. False after a message,
 * for a conversion without its chain, since nobody could choose another. */
bool resume_prepare(struct resume *resume, struct pipeline_config *config);

/* The client for loop_run() that saves each change. `config` is that of resume_prepare(). */
struct client *resume_attach(struct resume *resume, struct controller *controller,
                             struct pipeline *pipeline);

/* Save the state as it is now, when the controller has carried out its last command. */
void resume_detach(struct resume *resume);

/* Wait until all is on the disk, for a few seconds at most. */
void resume_flush(struct resume *resume);

void resume_free(struct resume *resume);

#endif
