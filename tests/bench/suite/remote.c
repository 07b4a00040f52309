/* Remote control on two cores: how soon a command acts, and what its clients cost. */
#include "base/clock.h"
#include "base/wait.h"
#include "conversion.h"
#include "delay.h"
#include "live_run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* ---- The start of camsievectl ---- */

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[], int count)
{
    qsort(times, (size_t)count, sizeof *times, compare_times);
    return times[count / 2];
}

static double time_ms(struct live_run *run, const char *const words[])
{
    if (run->skipped)
        return 0;
    struct outcome outcome = child_run(run->suite, DISCARD, words);
    run->skipped = outcome.skipped;
    return 1000 * outcome.wall_s;
}

static void check_client_start(struct suite *suite, int skipped)
{
    enum { STARTS = 101 };
    struct live_run run = live_run_start(suite, skipped, NO_OUTPUT,
                                         WORDS("--demo", "--headless", "-f", "studio", "-o", "-"));
    live_run_ask(&run, WORDS("get", "black"), "off");
    double client_ms[STARTS], true_ms[STARTS];
    for (int i = 0; i < STARTS; i++) {
        client_ms[i] = time_ms(&run, WORDS("./camsievectl", "get", "black"));
        true_ms[i] = time_ms(&run, WORDS("/bin/true"));
    }
    skipped = live_run_finish(&run).skipped;
    struct check check = {
        "camsievectl get, from start to exit", "/bin/true",  {median(client_ms, STARTS), skipped},
        {median(true_ms, STARTS), skipped},    TIME_AT_MOST, NO_TARGET};
    record_pair(suite, check);
    results_check(suite,
                  (struct check){check.where, "ms", check.ours, .measure = VALUE_AT_MOST, 10});
}

/* ---- Clients that misbehave. One that is dropped comes back at once. ---- */

struct client {
    const char *text;
    bool repeats, reads;
    int fd;
    bool has_sent;
    long lines_read;
};

/* It fills the socket, and reads all that has come. False if it has been dropped. */
static bool talk(struct client *client)
{
    enum { MAX_SENDS = 64 };
    for (int i = 0; i < MAX_SENDS && (client->repeats || !client->has_sent); i++) {
        if (send(client->fd, client->text, strlen(client->text), MSG_NOSIGNAL | MSG_DONTWAIT) < 0) {
            if (errno != EAGAIN)
                return false;
            break;
        }
        client->has_sent = true;
    }
    char bytes[65536];
    ssize_t size = -1;
    while (client->reads && (size = recv(client->fd, bytes, sizeof bytes, MSG_DONTWAIT)) > 0)
        for (ssize_t i = 0; i < size; i++)
            client->lines_read += bytes[i] == '\n';
    return size != 0;
}

static void pester(struct client clients[], int count, int duration_ms)
{
    for (int i = 0; i < count; i++)
        clients[i].fd = live_run_connect();
    const int64_t end_ns = clock_now_ns() + duration_ms * NS_PER_MS;
    while (clock_now_ns() < end_ns) {
        for (struct client *client = clients; client < clients + count; client++) {
            if (talk(client))
                continue;
            close(client->fd);
            client->fd = live_run_connect();
            client->has_sent = false;
        }
        wait_until_ns(-1, clock_now_ns() + NS_PER_MS);
    }
    for (int i = 0; i < count; i++)
        close(clients[i].fd);
}

static void check_rude_clients(struct suite *suite, int skipped)
{
    enum { SETTLE_MS = 1000, DURATION_MS = 12000 };
    const char *where = "Live 1080p30, studio, stuck and flooding clients, two cores";
    struct client clients[] = {
        {"{\"command\": [\"get\", \"chain\"]}\n", .repeats = true, .reads = true},
        {"{\"command\": [\"toggle\", \"mirror\"]}\n", .repeats = true, .reads = true},
        {"{\"command\": [\"status\"]}\n", .repeats = true},
        {"{\"command\": [\"watch\"]}\n", .reads = false},
        {"{\"command\": [\"half a li", .reads = true},
        {"a line that goes on and on, and never ends", .repeats = true},
    };
    struct live_run run = live_run_start(
        suite, skipped, NO_OUTPUT,
        WORDS("--demo", "-f", "studio", "-o", "-", "--view=single", "--stats", STATS_FILE));
    live_run_ask(&run, WORDS("get", "black"), "off");
    live_run_watch(&run, SETTLE_MS);
    const int duration_ms = DURATION_MS / suite->shrink;
    if (!run.skipped)
        pester(clients, sizeof clients / sizeof *clients, duration_ms);
    struct outcome outcome = live_run_finish(&run);
    live_run_check_frames(suite, where, &outcome);
    /* A flood that is not served proves nothing. */
    const double replies = (double)(clients[0].lines_read + clients[1].lines_read);
    results_check(suite, (struct check){where,
                                        "replies a second to those that read",
                                        {replies * 1000 / duration_ms, outcome.skipped},
                                        .measure = VALUE_AT_LEAST,
                                        LIVE_FPS});
}

void part_remote(struct suite *suite)
{
    int skipped = two_cores_enter(suite, NULL);
    check_command_delays(suite, skipped);
    check_client_start(suite, skipped);
    two_cores_leave(0);

    pid_t screen;
    skipped = two_cores_enter(suite, &screen);
    check_rude_clients(suite, skipped);
    two_cores_leave(screen);
}
