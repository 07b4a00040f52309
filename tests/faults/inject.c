#include "inject.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_running;
static struct injection plan;
static struct tally so_far;

static atomic_int held[RESOURCE_COUNT];

bool gpu_is_busy;

void inject_start(struct injection injection)
{
    pthread_mutex_lock(&lock);
    is_running = true;
    plan = injection;
    so_far = (struct tally){0};
    pthread_mutex_unlock(&lock);
}

void inject_stop(void)
{
    pthread_mutex_lock(&lock);
    is_running = false;
    pthread_mutex_unlock(&lock);
}

bool inject_strikes(enum call_kind kind, const char *name)
{
    pthread_mutex_lock(&lock);
    bool strikes = is_running && kind == plan.kind &&
                   (++so_far.calls == plan.nth || (plan.lasts && so_far.failures));
    if (strikes && !so_far.failures++)
        so_far.name = name;
    pthread_mutex_unlock(&lock);
    if (strikes)
        errno = ENOMEM;
    return strikes;
}

struct tally injected(void)
{
    pthread_mutex_lock(&lock);
    struct tally copy = so_far;
    pthread_mutex_unlock(&lock);
    return copy;
}

void held_add(enum resource resource, int count)
{
    held[resource] += count;
}

const char *held_imbalance(void)
{
    static const char *const names[RESOURCE_COUNT] = {"memory",        "threads", "GPU memory",
                                                      "pinned memory", "streams", "events"};
    for (int i = 0; i < RESOURCE_COUNT; i++)
        if (held[i])
            return names[i];
    return NULL;
}

void held_forget(void)
{
    for (int i = 0; i < RESOURCE_COUNT; i++)
        held[i] = 0;
    gpu_is_busy = false;
}
