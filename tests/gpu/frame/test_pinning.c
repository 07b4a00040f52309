/* Pinning and unpinning memory are slow, and must not hold up the pool's other users. Only a pool
 * that is handed an allocator can show that, so this test reaches past include/.
 */
#include "frame/pool.h"
#include "gpu/support/harness.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { PATIENCE_S = 20 };

/* The next call of the allocator, once armed, stops at the gate until the test opens it. */
static struct {
    atomic_bool is_armed, gave_up;
    sem_t reached, opened;
} gate;

static bool await(sem_t *semaphore)
{
    return sem_timedwait(semaphore, &(struct timespec){time(NULL) + PATIENCE_S, 0}) == 0;
}

static void pass_gate(void)
{
    if (!atomic_exchange(&gate.is_armed, false))
        return;
    sem_post(&gate.reached);
    gate.gave_up = !await(&gate.opened);
}

static void *pin(int gpu, size_t bytes)
{
    pass_gate();
    return aligned_alloc(4096, bytes);
}

static void unpin(void *memory)
{
    pass_gate();
    free(memory);
}

static struct pool *create(int max_frames)
{
    sem_init(&gate.reached, 0, 0);
    sem_init(&gate.opened, 0, 0);
    struct pool *pool = pool_create(max_frames, &(struct pinned_allocator){pin, unpin, 0});
    assert_non_null(pool);
    return pool;
}

static camsieve_frame *acquire(struct pool *pool, int side)
{
    camsieve_frame *frame;
    pool_acquire(pool, CAMSIEVE_FORMAT_GREY, side, side, &frame);
    return frame;
}

static void *acquire_large(void *pool)
{
    return acquire(pool, 512);
}

static void *free_pinned(void *pool)
{
    pool_free_pinned(pool);
    return NULL;
}

static pthread_t start_until_gate(void *(*work)(void *pool), struct pool *pool)
{
    pthread_t thread;
    gate.is_armed = true;
    assert_int_equal(pthread_create(&thread, NULL, work, pool), 0);
    assert_true(await(&gate.reached));
    return thread;
}

static void finish(pthread_t thread)
{
    void *frame;
    sem_post(&gate.opened);
    pthread_join(thread, &frame);
    camsieve_frame_release(frame);
    assert_false(gate.gave_up);
}

/* Release the frame, and get it back. */
static void recycle(struct pool *pool, camsieve_frame *frame)
{
    camsieve_frame_release(frame);
    assert_ptr_equal(acquire(pool, 8), frame);
}

static void frames_come_and_go_while_another_is_pinned(void **state)
{
    struct pool *pool = create(2);
    camsieve_frame *small = acquire(pool, 8);
    pthread_t thread = start_until_gate(acquire_large, pool);
    recycle(pool, small);
    assert_null(acquire(pool, 8)); /* the one on its way counts already */
    finish(thread);
    camsieve_frame_release(small);
    pool_close(pool);
}

static void frames_come_and_go_while_another_is_unpinned(void **state)
{
    void *(*const causes[])(void *pool) = {acquire_large, free_pinned};
    for (int i = 0; i < LENGTH(causes); i++) {
        struct pool *pool = create(2);
        camsieve_frame *small = acquire(pool, 8);
        camsieve_frame_release(acquire(pool, 256));
        pthread_t thread = start_until_gate(causes[i], pool);
        recycle(pool, small);
        finish(thread);
        camsieve_frame_release(small);
        pool_close(pool);
    }
}

/* The engine would end CUDA's context under the allocator. */
static void memory_on_its_way_in_or_out_counts_as_pinned(void **state)
{
    struct pool *pool = create(2);
    pthread_t thread = start_until_gate(acquire_large, pool);
    assert_false(pool_free_pinned(pool));
    finish(thread);

    thread = start_until_gate(free_pinned, pool);
    assert_false(pool_free_pinned(pool));
    finish(thread);
    assert_true(pool_free_pinned(pool));
    pool_close(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_come_and_go_while_another_is_pinned),
        cmocka_unit_test(frames_come_and_go_while_another_is_unpinned),
        cmocka_unit_test(memory_on_its_way_in_or_out_counts_as_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
