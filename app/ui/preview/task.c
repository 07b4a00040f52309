#include "ui/preview/task.h"

#include "base/clock.h"
#include "base/thread.h"
#include "base/wait.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { NICENESS = 10, EXIT_WAIT_MS = 2000 };

static atomic_int running_count;

static void leave(struct task *task)
{
    if (atomic_fetch_sub(&task->users, 1) == 1)
        task->destroy(task);
}

static void *run(void *argument)
{
    struct task *task = argument;
    /* On Linux this concerns one thread, and those that it starts. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), NICENESS);
    task->run(task);
    leave(task);
    running_count--;
    return NULL;
}

/* The libraries' destructors must not run beneath a decoder that is still at work. One that takes
 * longer than this is stuck in the kernel, where they cannot harm it. */
static void await_tasks(void)
{
    const int64_t deadline_ns = clock_now_ns() + EXIT_WAIT_MS * NS_PER_MS;
    while (running_count > 0 && clock_now_ns() < deadline_ns)
        wait_until_ns(-1, clock_now_ns() + NS_PER_MS);
}

bool task_start(struct task *task)
{
    static bool is_awaited;
    is_awaited = is_awaited || atexit(await_tasks) == 0;

    task->users = 2;
    running_count++;
    pthread_t thread;
    if (thread_start_without_signals(&thread, run, task) != 0) {
        running_count--;
        task->destroy(task);
        return false;
    }
    pthread_detach(thread);
    return true;
}

bool task_is_done(const struct task *task)
{
    return task->users == 1;
}

void task_release(struct task *task)
{
    if (!task)
        return;
    task->is_cancelled = true;
    leave(task);
}
