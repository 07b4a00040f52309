#include "child.h"

#include "base/clock.h"
#include "base/wait.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define MESSAGES_FILE "messages"

#define NO_INPUT (-1)

/* It returns an errno value. */
static int spawn(const char *program, const char *const words[], int input_fd, int output_fd,
                 const char *messages, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) ||
        (input_fd == NO_INPUT
             ? posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0)
             : posix_spawn_file_actions_adddup2(&actions, input_fd, STDIN_FILENO)) ||
        (output_fd == NO_OUTPUT
             ? posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, DISCARD, O_WRONLY, 0)
             : posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO)) ||
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, messages,
                                         O_WRONLY | O_CREAT | O_TRUNC, 0600))
        die("out of memory");
    int error = posix_spawnp(child, program, &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

void child_last_message(char line[LAST_MESSAGE_BYTES])
{
    strcpy(line, "no message");
    FILE *file = fopen(MESSAGES_FILE, "re");
    while (file && fscanf(file, " %255[^\n]", line) == 1)
        continue;
    if (file)
        fclose(file);
}

static int explain_failure(struct suite *suite, const char *program)
{
    char last_line[LAST_MESSAGE_BYTES];
    child_last_message(last_line);
    return results_fault(suite, "FAILED: %s: %s", program, last_line);
}

static int count_chain_lines(void)
{
    int count = 0;
    FILE *file = fopen(MESSAGES_FILE, "re");
    for (char line[1024]; file && fgets(line, sizeof line, file);)
        count += strstr(line, "camsieve: chain: ") == line;
    if (file)
        fclose(file);
    return count;
}

static double number_in(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void read_stats(struct outcome *outcome)
{
    json_t *stats = json_load_file(STATS_FILE, 0, NULL);
    outcome->frames_in = number_in(stats, "frames_in");
    outcome->frames_out = number_in(stats, "frames_out");
    outcome->frames_not_shown = number_in(stats, "frames_not_shown");
    outcome->frames_not_written =
        number_in(json_array_get(json_object_get(stats, "streams"), 0), "dropped");
    outcome->seconds = number_in(stats, "seconds");
    outcome->latency_p99_ms = number_in(json_object_get(stats, "latency_ms"), "p99");
    json_decref(stats);
    unlink(STATS_FILE);
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static bool has_ended(pid_t child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

/* It works until the child has been waited for. */
static double cpu_so_far_s(pid_t child)
{
    clockid_t clock;
    struct timespec time;
    if (clock_getcpuclockid(child, &clock) != 0 || clock_gettime(clock, &time) != 0)
        die("cannot read the CPU time of process %d", (int)child);
    return (double)time.tv_sec + (double)time.tv_nsec / NS_PER_S;
}

/* Only the end is known to be a fixed time from the steady work, so the window is counted back from
 * there: from 3.5 seconds before it to 1 second before it. */
static double watch_cpu_pct(pid_t child)
{
    enum { PERIOD_MS = 100, KEPT = 36, LAST_USED = 25 };
    struct reading {
        double cpu_s;
        int64_t time_ns;
    } readings[KEPT] = {{0}};
    while (!has_ended(child)) {
        memmove(readings, readings + 1, sizeof readings - sizeof *readings);
        readings[KEPT - 1] = (struct reading){cpu_so_far_s(child), clock_now_ns()};
        wait_until_ns(-1, clock_now_ns() + PERIOD_MS * NS_PER_MS);
    }
    return 100 * (readings[LAST_USED].cpu_s - readings[0].cpu_s) * NS_PER_S /
           (double)(readings[LAST_USED].time_ns - readings[0].time_ns);
}

/* With no window manager, keys go to the window under the pointer. It returns a note's number, or
 * 0.
 */
static int press_until_end(struct suite *suite, pid_t child, const char *keys)
{
    for (size_t i = 0; wait_until_ns(-1, clock_now_ns() + NS_PER_S) && !has_ended(child); i++) {
        const char key[] = {keys[i % strlen(keys)], '\0'};
        pid_t tool;
        int status;
        int error = spawn("xdotool", WORDS("xdotool", "mousemove", "200", "200", "key", key),
                          NO_INPUT, STDERR_FILENO, DISCARD, &tool);
        if (error)
            return results_note(suite, "cannot start xdotool: %s", strerror(error));
        if (waitpid(tool, &status, 0) < 0 || status != 0)
            return results_fault(suite, "FAILED: xdotool cannot press %s", key);
    }
    return 0;
}

/* What is done while the program runs. */
struct attendance {
    bool watches_cpu;
    const char *keys; /* or NULL */
};

static const char *locate(const struct suite *suite, const char *name, char in_kit[PATH_MAX])
{
    snprintf(in_kit, PATH_MAX, "%s/%s", suite->kit, name);
    return name[0] == '.' ? in_kit : name;
}

static struct outcome run(struct suite *suite, const char *output, const char *const words[],
                          struct attendance attendance)
{
    char in_kit[PATH_MAX];
    int output_fd = open(output, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (output_fd < 0)
        die("%s: %s", output, strerror(errno));

    pid_t child;
    int64_t start_ns = clock_now_ns();
    int error =
        spawn(locate(suite, words[0], in_kit), words, NO_INPUT, output_fd, MESSAGES_FILE, &child);
    close(output_fd);
    struct outcome outcome = {0};
    if (!error && attendance.watches_cpu)
        outcome.steady_cpu_pct = watch_cpu_pct(child);
    if (!error && attendance.keys)
        outcome.skipped = press_until_end(suite, child, attendance.keys);
    int status;
    struct rusage usage;
    if (error) {
        outcome.skipped = results_note(suite, "cannot start %s: %s", words[0], strerror(error));
    } else if (wait4(child, &status, 0, &usage) < 0 || status != 0) {
        outcome.skipped = explain_failure(suite, words[0]);
    } else {
        outcome.wall_s = (double)(clock_now_ns() - start_ns) / NS_PER_S;
        outcome.cpu_s = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    }
    outcome.chain_changes = count_chain_lines();
    read_stats(&outcome);
    return outcome;
}

struct outcome child_run(struct suite *suite, const char *output, const char *const words[])
{
    return run(suite, output, words, (struct attendance){0});
}

struct outcome child_watch(struct suite *suite, const char *const words[])
{
    return run(suite, DISCARD, words, (struct attendance){.watches_cpu = true});
}

struct outcome child_press_keys(struct suite *suite, const char *const words[], const char *keys)
{
    return run(suite, DISCARD, words, (struct attendance){.keys = keys});
}

/* ---- Programs that run meanwhile ---- */

/* Each has a file of messages to itself. */
static const char *messages_of(const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s.messages", name);
    return path;
}

struct child child_start(struct suite *suite, int output_fd, const char *const words[])
{
    char in_kit[PATH_MAX], messages[PATH_MAX];
    struct child child = {.name = words[0]};
    int error = spawn(locate(suite, child.name, in_kit), words, NO_INPUT, output_fd,
                      messages_of(child.name, messages), &child.pid);
    if (error)
        return (struct child){
            .skipped = results_note(suite, "cannot start %s: %s", child.name, strerror(error))};
    return child;
}

bool child_has_ended(const struct child *child)
{
    return !child->pid || has_ended(child->pid);
}

double child_cpu_pct(const struct child *child, int duration_ms)
{
    double cpu_s = cpu_so_far_s(child->pid);
    int64_t start_ns = clock_now_ns();
    wait_until_ns(-1, start_ns + duration_ms * NS_PER_MS);
    return 100 * (cpu_so_far_s(child->pid) - cpu_s) * NS_PER_S /
           (double)(clock_now_ns() - start_ns);
}

struct outcome child_finish(struct suite *suite, const struct child *child, bool stops)
{
    struct outcome outcome = {.skipped = child->skipped};
    if (!child->pid)
        return outcome;
    bool is_stopped = stops && !has_ended(child->pid) && kill(child->pid, SIGTERM) == 0;
    int status;
    char messages[PATH_MAX];
    bool has_failed = waitpid(child->pid, &status, 0) < 0 || (status != 0 && !is_stopped);
    rename(messages_of(child->name, messages), MESSAGES_FILE);
    if (has_failed)
        outcome.skipped = explain_failure(suite, child->name);
    read_stats(&outcome);
    return outcome;
}

int child_converse(const char *const words[], pid_t *child, FILE **talk)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0 ||
        !(*talk = fdopen(ends[0], "r")))
        die("cannot make a pair of sockets: %s", strerror(errno));
    int error = spawn(words[0], words, ends[1], ends[1], MESSAGES_FILE, child);
    close(ends[1]);
    if (error)
        *child = 0;
    return error;
}

int screen_start(struct suite *suite, const char *size, pid_t *server)
{
    char screen[32];
    snprintf(screen, sizeof screen, "%sx24", size);
    const char *const *words =
        WORDS("Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        die("cannot make a pipe: %s", strerror(errno));
    int error = spawn(words[0], words, NO_INPUT, ends[1], MESSAGES_FILE, server);
    close(ends[1]);
    FILE *pipe = fdopen(ends[0], "r");
    char display[16] = ":";
    bool is_ready = pipe && fgets(display + 1, sizeof display - 1, pipe);
    display[strcspn(display, "\n")] = '\0';
    if (pipe)
        fclose(pipe);
    if (error) {
        *server = 0;
        return results_note(suite, "cannot start Xvfb: %s", strerror(error));
    }
    setenv("DISPLAY", display, true);
    unsetenv("WAYLAND_DISPLAY");
    return is_ready ? 0 : explain_failure(suite, words[0]);
}

void screen_stop(pid_t server)
{
    if (server && kill(server, SIGTERM) == 0)
        waitpid(server, NULL, 0);
}
