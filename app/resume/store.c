#include "resume/store.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/thread.h"
#include "base/wait.h"
#include "resume/format.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* Between two writes, so that a dragged slider costs a few and not hundreds. A switch cuts it
 * short, since one of them hides the picture. */
#define REST_NS (250 * NS_PER_MS)

#define LOCK_WAIT_NS (2 * NS_PER_S)
#define LOCK_RETRY_NS (10 * NS_PER_MS)
#define CLOSE_WAIT_NS (5 * NS_PER_S)

struct store {
    char path[PATH_MAX], folder[PATH_MAX];
    pthread_t thread;
    atomic_bool has_complained;

    pthread_mutex_t lock; /* for the rest */
    pthread_cond_t changed;
    json_t *members; /* all that this run knows */
    json_t *changes; /* those of them that have not reached the file */
    bool is_due, is_urgent, is_closing, has_finished;
    bool is_abandoned; /* nobody waits for the thread any more, so that frees the store */
};

static void store_free(struct store *store)
{
    json_decref(store->members);
    json_decref(store->changes);
    pthread_cond_destroy(&store->changed);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

static void say_unsaved(const char *path, const char *cause)
{
    message_on_screen("cannot remember this run's settings: %s; check %s", cause, path);
}

static void complain(struct store *store, const char *cause)
{
    if (!atomic_exchange(&store->has_complained, true))
        say_unsaved(store->path, cause);
}

/* ---- The file ---- */

/* Keeps two runs from writing over each other's change. The file is whole even without it, so a
 * run that is stopped while it holds the lock is not waited for long. For close(), or -1. */
static int lock_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int64_t deadline_ns = clock_now_ns() + LOCK_WAIT_NS;
    while (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           clock_now_ns() < deadline_ns)
        wait_until_ns(-1, clock_now_ns() + LOCK_RETRY_NS);
    return fd;
}

/* By a link and not a move: a crash before the new file is there must not look like a first run. */
static void keep_old_file(const char *path)
{
    char old[PATH_MAX + sizeof ".old"];
    snprintf(old, sizeof old, "%s.old", path);
    unlink(old);
    if (link(path, old) == 0)
        message("the earlier settings are kept in %s", old);
}

static bool replace_file(struct store *store, json_t *members)
{
    struct held_message held;
    message_hold(&held);
    char *text = json_to_text(json_incref(members));
    message_release(&held);
    GError *error = NULL;
    bool ok = text &&
              g_file_set_contents_full(store->path, text, -1,
                                       G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                       0600, &error);
    if (!ok) {
        const char *cause = error ? strrchr(error->message, ':') : NULL;
        complain(store, cause ? cause + 2 : error ? error->message : held.text);
    }
    g_clear_error(&error);
    free(text);
    return ok;
}

/* Whether the changes are in the file now. */
static bool merge_into_file(struct store *store, json_t *members, json_t *changes)
{
    struct saved_state found;
    char problem[FORMAT_PROBLEM_SIZE];
    if (!format_read(store->path, &found, problem)) {
        if (!json_object_get(changes, MEMBER_CHAIN))
            return false;
        keep_old_file(store->path);
    }
    bool ok = false;
    if (!found.members)
        ok = json_object_get(members, MEMBER_CHAIN) && replace_file(store, members);
    else if (json_object_update(found.members, changes) == 0)
        ok = replace_file(store, found.members);
    else
        complain(store, strerror(ENOMEM));
    saved_state_free(&found);
    return ok;
}

static bool save(struct store *store, json_t *members, json_t *changes)
{
    if (!members || !changes || g_mkdir_with_parents(store->folder, 0700) != 0) {
        complain(store, strerror(members && changes ? errno : ENOMEM));
        return false;
    }
    int lock_fd = lock_folder(store->folder);
    bool ok = merge_into_file(store, members, changes);
    if (lock_fd >= 0)
        close(lock_fd);
    return ok;
}

/* ---- The thread ---- */

/* NULL if out of memory. json_copy() would leave members out instead. */
static json_t *copy_members(json_t *members)
{
    json_t *copy = json_pack("{si}", MEMBER_VERSION, FORMAT_VERSION);
    if (json_object_update(copy, members) == 0)
        return copy;
    json_decref(copy);
    return NULL;
}

/* With the lock held, which it gives up meanwhile. What fails is tried again with the next change,
 * and at the end. */
static void save_changes(struct store *store)
{
    store->is_due = store->is_urgent = false;
    if (json_object_size(store->changes) == 0)
        return;
    json_t *members = copy_members(store->members), *changes = copy_members(store->changes);
    pthread_mutex_unlock(&store->lock);
    bool ok = save(store, members, changes);
    pthread_mutex_lock(&store->lock);

    const char *member;
    json_t *value;
    json_object_foreach(changes, member,
                        value) if (ok && json_equal(value, json_object_get(store->changes, member)))
        json_object_del(store->changes, member);
    json_decref(members);
    json_decref(changes);
}

static void *keep_saving(void *user)
{
    struct store *store = user;
    pthread_mutex_lock(&store->lock);
    while (!store->is_closing) {
        if (!store->is_due) {
            wait_for_signal(&store->changed, &store->lock, 0);
            continue;
        }
        save_changes(store);
        int64_t rested_ns = clock_now_ns() + REST_NS;
        while (!store->is_urgent && !store->is_closing &&
               wait_for_signal(&store->changed, &store->lock, rested_ns))
            continue;
    }
    save_changes(store);
    store->has_finished = true;
    bool is_abandoned = store->is_abandoned;
    pthread_cond_broadcast(&store->changed);
    pthread_mutex_unlock(&store->lock);
    if (is_abandoned)
        store_free(store);
    return NULL;
}

/* ---- The run's side ---- */

struct store *store_open(const char *path, json_t *members)
{
    struct store *store = calloc(1, sizeof *store);
    if (!store) {
        say_unsaved(path, strerror(ENOMEM));
        return NULL;
    }
    snprintf(store->path, sizeof store->path, "%s", path);
    snprintf(store->folder, sizeof store->folder, "%.*s", (int)(strrchr(path, '/') - path), path);
    pthread_mutex_init(&store->lock, NULL);
    wait_condition_init(&store->changed);
    store->members = members ? copy_members(members) : json_pack("{}");
    store->changes = json_pack("{}");
    int error = store->members && store->changes
                    ? thread_start_without_signals(&store->thread, keep_saving, store)
                    : ENOMEM;
    if (!error)
        return store;
    say_unsaved(path, strerror(error));
    store_free(store);
    return NULL;
}

void store_set(struct store *store, const char *member, json_t *value)
{
    if (!store || !value) {
        if (store)
            complain(store, strerror(errno));
        json_decref(value);
        return;
    }
    pthread_mutex_lock(&store->lock);
    if (!json_equal(value, json_object_get(store->members, member))) {
        if (json_object_set(store->changes, member, value) != 0 ||
            json_object_set(store->members, member, value) != 0)
            complain(store, strerror(ENOMEM));
        store->is_due = true;
        store->is_urgent |= json_is_boolean(value);
        pthread_cond_broadcast(&store->changed);
    }
    json_decref(value);
    pthread_mutex_unlock(&store->lock);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    int64_t deadline_ns = clock_now_ns() + CLOSE_WAIT_NS;
    pthread_mutex_lock(&store->lock);
    store->is_closing = true;
    pthread_cond_broadcast(&store->changed);
    while (!store->has_finished && wait_for_signal(&store->changed, &store->lock, deadline_ns))
        continue;
    if (!store->has_finished) {
        complain(store, "the disk does not answer");
        pthread_detach(store->thread);
        store->is_abandoned = true;
        pthread_mutex_unlock(&store->lock);
        return;
    }
    pthread_mutex_unlock(&store->lock);
    pthread_join(store->thread, NULL);
    store_free(store);
}
