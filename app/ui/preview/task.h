/* Work on files for the main thread, which must never wait for it: a file system can hang. Each
 * task has a thread of its own at a low priority, so that it costs no frame.
 */
#ifndef APP_UI_PREVIEW_TASK_H
#define APP_UI_PREVIEW_TASK_H

#include <stdatomic.h>
#include <stdbool.h>

/* How often to ask whether a task is done. */
enum { TASK_POLL_MS = 10 };

#define TASK_PROBLEM "out of memory or threads; close other programs, and try again"

/* The first member of the work's own struct, which holds copies of all that `run` needs. */
struct task {
    void (*run)(struct task *self);
    void (*destroy)(struct task *self); /* on either thread */
    atomic_bool is_cancelled;           /* nobody wants the result any more */
    atomic_int users;
};

/* False if there is no thread for it; it has then been destroyed. */
bool task_start(struct task *task);

/* After true, the result may be read and taken. */
bool task_is_done(const struct task *task);

/* Destroy it now, or once it is done. Accepts NULL. */
void task_release(struct task *task);

#endif
