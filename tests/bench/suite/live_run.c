#include "live_run.h"

#include "base/clock.h"
#include "base/wait.h"
#include "cores.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { PATIENCE_S = 30, MAX_WORDS = 32 };

int two_cores_enter(struct suite *suite, pid_t *screen)
{
    if (screen)
        *screen = 0;
    if (!cores_hold(2))
        return results_note(suite, "there are fewer than two processors");
    return screen ? screen_start(suite, "1920x1080", screen) : 0;
}

void two_cores_leave(pid_t screen)
{
    screen_stop(screen);
    cores_release();
}

/* The scratch folder is the run's XDG_RUNTIME_DIR. */
int live_run_connect(void)
{
    const struct sockaddr_un address = {AF_UNIX, "camsieve/default.sock"};
    const struct timeval patience = {.tv_sec = PATIENCE_S};
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0)
        die("cannot make a socket: %s", strerror(errno));
    if (connect(fd, (const struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    close(fd);
    return -1;
}

struct live_run live_run_start(struct suite *suite, int skipped, int output_fd,
                               const char *const options[])
{
    struct live_run run = {suite, .child.skipped = skipped, .skipped = skipped};
    if (skipped)
        return run;
    char size[24];
    snprintf(size, sizeof size, "%dx%d", 1920 / suite->shrink / 2 * 2,
             1080 / suite->shrink / 2 * 2);
    const char *words[MAX_WORDS] = {"./camsieve", "-b", "cpu", "-s", size, "-r", "30"};
    int count = 0;
    while (words[count])
        count++;
    while (*options && count < MAX_WORDS - 1)
        words[count++] = *options++;
    run.child = child_start(suite, output_fd, words);

    int fd = -1;
    const int64_t deadline_ns = clock_now_ns() + PATIENCE_S * NS_PER_S;
    while (!child_has_ended(&run.child) && clock_now_ns() < deadline_ns &&
           (fd = live_run_connect()) < 0)
        wait_until_ns(-1, clock_now_ns() + 10 * NS_PER_MS);
    run.socket = fd < 0 ? NULL : fdopen(fd, "r");
    if (!run.socket)
        run.skipped = run.child.skipped ? run.child.skipped
                                        : results_fault(suite, "FAILED: camsieve does not listen");
    return run;
}

void live_run_send(struct live_run *run, const char *const words[])
{
    if (run->skipped)
        return;
    char line[256] = "{\"command\": [";
    for (int i = 0; words[i]; i++)
        snprintf(line + strlen(line), sizeof line - strlen(line), "\"%s\"%s", words[i],
                 words[i + 1] ? ", " : "]}\n");
    if (send(fileno(run->socket), line, strlen(line), MSG_NOSIGNAL) < 0)
        run->skipped = results_fault(run->suite, "FAILED: camsieve has hung up");
}

void live_run_await_reply(struct live_run *run, const char *expected)
{
    if (run->skipped)
        return;
    char line[1024] = "nothing";
    json_t *reply = fgets(line, sizeof line, run->socket) ? json_loads(line, 0, NULL) : NULL;
    const char *data = json_string_value(json_object_get(reply, "data"));
    if (!json_is_true(json_object_get(reply, "ok")) ||
        (expected && (!data || strcmp(data, expected) != 0)))
        run->skipped = results_fault(run->suite, "FAILED: camsieve replies %.*s",
                                     (int)strcspn(line, "\n"), line);
    json_decref(reply);
}

void live_run_ask(struct live_run *run, const char *const words[], const char *expected)
{
    live_run_send(run, words);
    live_run_await_reply(run, expected);
}

struct figure live_run_watch(struct live_run *run, int duration_ms)
{
    if (run->skipped)
        return (struct figure){.skipped = run->skipped};
    double pct = child_cpu_pct(&run->child, duration_ms / run->suite->shrink);
    return (struct figure){.value = pct / 100 * 1000 / LIVE_FPS};
}

struct outcome live_run_await_end(struct live_run *run)
{
    live_run_await_reply(run, NULL);
    struct outcome outcome = child_finish(run->suite, &run->child, run->skipped);
    if (run->socket)
        fclose(run->socket);
    if (!outcome.skipped)
        outcome.skipped = run->skipped;
    return outcome;
}

struct outcome live_run_finish(struct live_run *run)
{
    live_run_send(run, WORDS("quit"));
    return live_run_await_end(run);
}

void live_run_check_frames(struct suite *suite, const char *where, const struct outcome *outcome)
{
    const struct {
        const char *what;
        double value;
        enum measure measure;
        double target;
    } rows[] = {
        {"frames a second", outcome->seconds > 0 ? outcome->frames_out / outcome->seconds : 0,
         VALUE_AT_LEAST, 0.99 * LIVE_FPS},
        {"frames not filtered or not written",
         outcome->frames_in - outcome->frames_out + outcome->frames_not_written, VALUE_AT_MOST, 0},
        {"frames not shown", outcome->frames_not_shown, VALUE_AT_MOST, 0},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        results_check(suite, (struct check){where,
                                            rows[i].what,
                                            {rows[i].value, outcome->skipped},
                                            .measure = rows[i].measure,
                                            rows[i].target});
}
