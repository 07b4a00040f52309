#include "remote/client/run.h"

#include "base/clock.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 16384 };

bool run_connect(struct run *run, const struct socket_folder *folder, const char *name)
{
    struct sockaddr_un address = address_of(folder, name);
    *run = (struct run){.fd = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
    snprintf(run->name, sizeof run->name, "%s", name);
    if (run->fd < 0 || connect(run->fd, (const struct sockaddr *)&address, sizeof address) != 0)
        run->error = errno;
    else if ((run->pid = address_own_peer(run->fd)) < 0)
        run->error = EPERM;
    if (run->error)
        run_close(run);
    /* A run that was killed leaves a socket that refuses. */
    return run->error != ENOENT && run->error != ECONNREFUSED;
}

void run_close(struct run *run)
{
    if (run->fd >= 0)
        close(run->fd);
    free(run->input);
    run->fd = -1;
    run->input = NULL;
    run->input_size = 0;
}

/* A new connection has room for the longest request. */
bool run_send(struct run *run, const char *request)
{
    struct iovec parts[] = {{(char *)request, strlen(request)}, {"\n", 1}};
    struct msghdr line = {.msg_iov = parts, .msg_iovlen = 2};
    if (!run->error && sendmsg(run->fd, &line, MSG_NOSIGNAL) < 0 && errno != EPIPE &&
        errno != ECONNRESET)
        run->error = errno;
    if (run->error)
        warnx("cannot reach the camsieve '%s': %s", run->name, strerror(run->error));
    return !run->error;
}

/* ARRIVAL_REPLY if some bytes have come. */
static enum arrival read_more(struct run *run, int64_t deadline_ns)
{
    bool is_endless = deadline_ns == WHILE_OUTPUT_IS_READ;
    int64_t left_ms = (deadline_ns - clock_now_ns()) / NS_PER_MS;
    struct pollfd fds[] = {{run->fd, POLLIN, 0}, {is_endless ? STDOUT_FILENO : -1, 0, 0}};
    int ready = poll(fds, 2, is_endless ? -1 : left_ms > 0 ? (int)left_ms : 0);
    if (ready == 0)
        return ARRIVAL_TIMEOUT;
    if (fds[1].revents)
        return ARRIVAL_UNWANTED;

    char *input = ready > 0 ? realloc(run->input, run->input_size + READ_BYTES) : NULL;
    if (!input) {
        warn("cannot read from the camsieve '%s'", run->name);
        return ARRIVAL_FAULT;
    }
    run->input = input;
    ssize_t got = recv(run->fd, input + run->input_size, READ_BYTES, 0);
    if (got <= 0)
        return ARRIVAL_END;
    run->input_size += (size_t)got;
    return ARRIVAL_REPLY;
}

enum arrival run_receive(struct run *run, int64_t deadline_ns, json_t **reply)
{
    *reply = NULL;
    const char *end;
    while (!run->input || !(end = memchr(run->input, '\n', run->input_size))) {
        enum arrival arrival = read_more(run, deadline_ns);
        if (arrival != ARRIVAL_REPLY)
            return arrival;
    }
    size_t length = (size_t)(end + 1 - run->input);
    *reply = json_loadb(run->input, length, 0, NULL);
    run->input_size -= length;
    memmove(run->input, end + 1, run->input_size);
    if (json_is_boolean(json_object_get(*reply, "ok")))
        return ARRIVAL_REPLY;
    warnx("cannot understand the reply of the camsieve '%s'", run->name);
    json_decref(*reply);
    *reply = NULL;
    return ARRIVAL_FAULT;
}

/* ---- Finding them ---- */

static bool add_run(struct runs *runs, const struct socket_folder *folder, const char *name)
{
    struct run *items = reallocarray(runs->items, (size_t)runs->count + 1, sizeof *items);
    if (!items)
        return false;
    runs->items = items;
    runs->count += run_connect(&items[runs->count], folder, name);
    return true;
}

/* It cuts a socket's name down to its run's. */
static bool names_a_run(char *file)
{
    char *suffix = strrchr(file, '.');
    if (!suffix || strcmp(suffix, SOCKET_SUFFIX) != 0)
        return false;
    *suffix = '\0';
    return address_is_name(file);
}

static int compare_names(const void *a, const void *b)
{
    return strverscmp(((const struct run *)a)->name, ((const struct run *)b)->name);
}

static bool add_all_runs(struct runs *runs, const struct socket_folder *folder)
{
    struct dirent **entries;
    int count = scandirat(folder->fd, ".", &entries, NULL, NULL);
    if (count < 0)
        return false;
    bool ok = true;
    for (int i = 0; i < count; i++) {
        if (ok && names_a_run(entries[i]->d_name))
            ok = add_run(runs, folder, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    if (runs->count > 1)
        qsort(runs->items, (size_t)runs->count, sizeof *runs->items, compare_names);
    return ok;
}

bool runs_find(struct runs *runs, const struct socket_folder *folder, const char *name)
{
    *runs = (struct runs){0};
    if (name ? add_run(runs, folder, name) : add_all_runs(runs, folder))
        return true;
    warn("cannot look into %s", folder->path);
    runs_close(runs);
    return false;
}

void runs_close(struct runs *runs)
{
    for (int i = 0; i < runs->count; i++)
        run_close(&runs->items[i]);
    free(runs->items);
    *runs = (struct runs){0};
}
