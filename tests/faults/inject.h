/* Makes the Nth call of a kind fail, and counts what is held. Any thread may call these.
 *
 * A function faulty_NAME stands in for NAME, but only in camsieve's own objects (see faults.mk):
 * calls from a test or from inside a library never fail, and are not counted.
 */
#ifndef INJECT_H
#define INJECT_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum call_kind { CALL_ALLOCATION, CALL_CUDA };

struct injection {
    enum call_kind kind;
    int nth;    /* counted from 1; 0 only counts */
    bool lasts; /* every later call fails too */
};

void inject_start(struct injection injection);
void inject_stop(void);

/* For a stand-in: whether this call is to fail. If so, errno is ENOMEM. */
bool inject_strikes(enum call_kind kind, const char *name);

struct tally {
    int calls, failures;
    const char *name; /* of the first call that failed; NULL if none has */
};

/* Since the last start. */
struct tally injected(void);

enum resource {
    HELD_MEMORY,
    HELD_THREADS,
    HELD_GPU_MEMORY,
    HELD_PINNED_MEMORY,
    HELD_STREAMS,
    HELD_EVENTS,
    RESOURCE_COUNT,
};

void held_add(enum resource resource, int count);

/* The name of a resource that was not given back exactly as often as it was taken, or NULL. */
const char *held_imbalance(void);
void held_forget(void);

/* Whether the engine has queued work on its stream, and not waited for it since. */
extern bool gpu_is_busy;

#ifdef __cplusplus
}
#endif

/* Declares the stand-in with the type of the real function, whose name may be a macro. */
#define FAULTY(type, name) FAULTY_EXPANDED(type, name)
#define FAULTY_EXPANDED(type, name)                                                                \
    __typeof__(name) faulty_##name;                                                                \
    type faulty_##name

#endif
