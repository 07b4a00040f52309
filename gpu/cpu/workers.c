#include "cpu/workers.h"

#include "base/error.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct workers {
    pthread_mutex_t lock;
    pthread_cond_t has_work, all_done;
    void (*work)(void *user, int index, int thread);
    void *user;
    int pieces, taken, done;
    int joined; /* threads that have taken a piece of this work */
    bool stopping;
    int count;
    pthread_t threads[];
};

/* Called, and returns, with the lock held. */
static void take_pieces(struct workers *workers)
{
    if (workers->taken == workers->pieces)
        return;

    int thread = workers->joined++;
    while (workers->taken < workers->pieces) {
        int index = workers->taken++;
        pthread_mutex_unlock(&workers->lock);
        workers->work(workers->user, index, thread);
        pthread_mutex_lock(&workers->lock);
        if (++workers->done == workers->pieces)
            pthread_cond_signal(&workers->all_done);
    }
}

static void *serve(void *user)
{
    struct workers *workers = user;
    pthread_mutex_lock(&workers->lock);
    for (take_pieces(workers); !workers->stopping; take_pieces(workers))
        pthread_cond_wait(&workers->has_work, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
    return NULL;
}

camsieve_status workers_start(int count, struct workers **workers)
{
    struct workers *made = calloc(1, sizeof *made + (size_t)count * sizeof *made->threads);
    if (!made)
        return FAIL_MEMORY();
    pthread_mutex_init(&made->lock, NULL);
    pthread_cond_init(&made->has_work, NULL);
    pthread_cond_init(&made->all_done, NULL);

    /* The program's signals are not for a library's threads, which inherit this mask. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int error = 0;
    while (!error && made->count < count) {
        error = pthread_create(&made->threads[made->count], NULL, serve, made);
        made->count += !error;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (error) {
        const int running = made->count + 1; /* the caller's is one of them */
        workers_stop(made);
        return FAIL(CAMSIEVE_ERROR_MEMORY,
                    "out of threads, or of memory for them: only %d of %d are running; try fewer, "
                    "as with --threads 1",
                    running, count + 1);
    }
    *workers = made;
    return CAMSIEVE_OK;
}

void workers_stop(struct workers *workers)
{
    pthread_mutex_lock(&workers->lock);
    workers->stopping = true;
    pthread_cond_broadcast(&workers->has_work);
    pthread_mutex_unlock(&workers->lock);
    for (int i = 0; i < workers->count; i++)
        pthread_join(workers->threads[i], NULL);
    pthread_cond_destroy(&workers->all_done);
    pthread_cond_destroy(&workers->has_work);
    pthread_mutex_destroy(&workers->lock);
    free(workers);
}

void workers_run(struct workers *workers, void (*work)(void *user, int index, int thread),
                 void *user, int pieces)
{
    pthread_mutex_lock(&workers->lock);
    workers->work = work;
    workers->user = user;
    workers->pieces = pieces;
    workers->taken = workers->done = workers->joined = 0;
    if (pieces > 1)
        pthread_cond_broadcast(&workers->has_work);
    take_pieces(workers);
    while (workers->done < pieces)
        pthread_cond_wait(&workers->all_done, &workers->lock);
    pthread_mutex_unlock(&workers->lock);
}
