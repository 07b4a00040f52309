#include "base/spool.h"

#include "base/clock.h"
#include "base/thread.h"
#include "base/wait.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define PATIENCE_NS (200 * NS_PER_MS)

enum { SPOOL_BYTES = 256 << 10, MAX_ROUNDS_OF_PATIENCE = 10 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    pthread_t thread;
    pthread_cond_t changed;
    int fd;
    bool is_running, is_stopping;
    size_t used; /* others only append, so the thread reads the bytes below it without the lock */
    int left_out;
    char bytes[SPOOL_BYTES];
} spool;

/* How many bytes are done with: all of them, if nobody will ever read them. */
static size_t write_some(size_t count)
{
    ssize_t written = write(spool.fd, spool.bytes, count);
    if (written >= 0)
        return (size_t)written;
    if (errno != EAGAIN && errno != EINTR)
        return count;
    poll(&(struct pollfd){spool.fd, POLLOUT, 0}, 1, -1);
    return 0;
}

static void remove_written(size_t count)
{
    spool.used -= count;
    memmove(spool.bytes, spool.bytes + count, spool.used);
    if (spool.used || !spool.left_out)
        return;
    spool.used = (size_t)snprintf(
        spool.bytes, sizeof spool.bytes,
        "camsieve: %d messages were left out while standard error was blocked\n", spool.left_out);
    spool.left_out = 0;
}

static void *write_all(void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    while (spool.used || !spool.is_stopping) {
        size_t count = spool.used;
        if (!count) {
            pthread_cond_wait(&spool.changed, &lock);
            continue;
        }
        pthread_mutex_unlock(&lock);
        count = write_some(count);
        pthread_mutex_lock(&lock);
        remove_written(count);
    }
    spool.is_running = false;
    pthread_cond_broadcast(&spool.changed);
    pthread_mutex_unlock(&lock);
    return NULL;
}

int spool_start(int fd)
{
    int error = 0;
    pthread_mutex_lock(&lock);
    if (!spool.is_running) {
        spool.fd = fd;
        spool.is_stopping = false;
        wait_condition_init(&spool.changed);
        /* With SIGTTOU blocked, a write from the background cannot stop the process either. */
        error = thread_start_without_signals(&spool.thread, write_all, NULL);
        spool.is_running = !error;
    }
    pthread_mutex_unlock(&lock);
    return error;
}

static void append(const char *const texts[])
{
    size_t count = 0;
    for (int i = 0; texts[i]; i++)
        count += strlen(texts[i]);
    if (count >= sizeof spool.bytes - spool.used) {
        spool.left_out++;
        return;
    }
    for (int i = 0; texts[i]; i++)
        spool.used = (size_t)(stpcpy(spool.bytes + spool.used, texts[i]) - spool.bytes);
    pthread_cond_broadcast(&spool.changed);
}

bool spool_add(const char *const texts[])
{
    pthread_mutex_lock(&lock);
    bool is_running = spool.is_running;
    if (is_running)
        append(texts);
    pthread_mutex_unlock(&lock);
    return is_running;
}

bool spool_is_empty(void)
{
    pthread_mutex_lock(&lock);
    bool is_empty = spool.used == 0;
    pthread_mutex_unlock(&lock);
    return is_empty;
}

/* With the lock held. While the descriptor has room, it is the processor that is busy. */
static bool await_end(void)
{
    for (int round = 0; round < MAX_ROUNDS_OF_PATIENCE; round++) {
        int64_t deadline_ns = clock_now_ns() + PATIENCE_NS;
        while (spool.is_running && wait_for_signal(&spool.changed, &lock, deadline_ns))
            continue;
        if (!spool.is_running || poll(&(struct pollfd){spool.fd, POLLOUT, 0}, 1, 0) == 0)
            break;
    }
    return !spool.is_running;
}

void spool_stop(void)
{
    pthread_mutex_lock(&lock);
    if (spool.is_running && !spool.is_stopping) {
        spool.is_stopping = true;
        pthread_cond_broadcast(&spool.changed);
        if (await_end())
            pthread_join(spool.thread, NULL);
        else
            pthread_detach(spool.thread);
    }
    pthread_mutex_unlock(&lock);
}
