#include "trial.h"

#include <string.h>

static struct injection current;
static int failures_before;

void trial_arm(void)
{
    inject_start(current);
}

void trial_fail(const char *what)
{
    inject_stop();
    held_forget();
    const char *name = injected().name;
    fail_test("with call %d (%s) failing%s: %s\nthe engine's last error: %s", current.nth,
              name ? name : "none so far", current.lasts ? ", and all after it" : "", what,
              camsieve_last_error());
}

static void run_trial(struct injection injection, void (*trial)(const void *user), const void *user)
{
    current = injection;
    held_forget();
    trial(user);
    inject_stop();
    trial_require(!injection.nth || injected().failures, "that call was never made");
    if (held_imbalance()) {
        print_error("not given back as often as taken: %s\n", held_imbalance());
        trial_fail("a leak");
    }
}

int sweep(enum call_kind kind, void (*trial)(const void *user), const void *user)
{
    run_trial((struct injection){.kind = kind}, trial, user);
    int calls = injected().calls;
    rng random = rng_named(__func__);
    for (int nth = 1; nth <= calls; nth++) {
        if (!rng_within_scale(&random))
            continue;
        run_trial((struct injection){kind, nth, false}, trial, user);
        run_trial((struct injection){kind, nth, true}, trial, user);
    }
    return calls;
}

/* ---- One call into the engine ---- */

void attempt_begin(void)
{
    camsieve_check_size(0, 0); /* so that an older error's text cannot pass for a new one */
    failures_before = injected().failures;
}

camsieve_status attempt_excused(camsieve_status status)
{
    if (status == CAMSIEVE_OK)
        failures_before = injected().failures;
    return status;
}

/* Without pinned memory, frames are pageable and copied. Nothing hangs on a release. */
static bool can_do_without(const char *call)
{
    static const char *const calls[] = {"cudaHostAlloc", "cudaSetDevice",
                                        "cudaPointerGetAttributes", "cudaFreeHost"};
    for (int i = 0; i < LENGTH(calls); i++)
        if (strcmp(call, calls[i]) == 0)
            return true;
    return false;
}

static bool names_cause(camsieve_status status, const char *text)
{
    bool says_what_ran_out = strstr(text, "out of ") || strstr(text, "threads: ");
    if (current.kind == CALL_ALLOCATION)
        return says_what_ran_out &&
               (status == CAMSIEVE_ERROR_MEMORY || status == CAMSIEVE_ERROR_NO_CUDA);
    if (status == CAMSIEVE_ERROR_MEMORY)
        return strstr(text, "out of GPU memory") || strstr(text, "out of pinned memory");
    return (status == CAMSIEVE_ERROR_CUDA || status == CAMSIEVE_ERROR_NO_CUDA) &&
           strstr(text, "CUDA");
}

bool attempt_judge(camsieve_status status)
{
    struct tally now = injected();
    bool was_struck = now.failures > failures_before;
    trial_require(!gpu_is_busy, "the engine returned without waiting for the GPU");
    if (status == CAMSIEVE_OK) {
        trial_require(!was_struck || failures_before || can_do_without(now.name),
                      "the failure went unnoticed");
        return true;
    }
    trial_require(was_struck, "a later call into the engine failed");
    trial_require(names_cause(status, camsieve_last_error()), "the status or its text is wrong");
    return false;
}

bool attempt_may_repeat(void)
{
    if (current.kind == CALL_CUDA && current.lasts)
        return false;
    inject_stop();
    return true;
}

bool attempt_repeated(camsieve_status status)
{
    trial_require(status == CAMSIEVE_OK, "the engine did not recover");
    return true;
}
