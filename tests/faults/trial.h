/* A sweep repeats a trial, with its first call failing, then its second, and so on to the last. */
#ifndef TRIAL_H
#define TRIAL_H

#include "gpu/support/harness.h"
#include "inject.h"

/* Runs `trial` once to count its calls, and then twice for each: that call alone fails, and that
 * one with all later ones. Nothing may be held afterwards. Returns the number of calls. */
int sweep(enum call_kind kind, void (*trial)(const void *user), const void *user);

/* For a trial: calls count, and may fail, from here on. */
void trial_arm(void);

/* Fails the test, and says which call was made to fail. */
#define trial_require(condition, what) ((condition) ? (void)0 : trial_fail(what))
_Noreturn void trial_fail(const char *what);

/* Makes a call into the engine, which must fail cleanly if a call of its own did, and then succeed
 * when made again. Only a GPU that is lost for good is not tried again: the result is then false.
 */
#define attempt(call)                                                                              \
    (attempt_begin(), attempt_judge(call) || (attempt_may_repeat() && attempt_repeated(call)))

void attempt_begin(void);
bool attempt_judge(camsieve_status status);
bool attempt_may_repeat(void);
bool attempt_repeated(camsieve_status status);

/* For a call that may succeed although a call of its own failed. */
camsieve_status attempt_excused(camsieve_status status);

#endif
