#include "cli/launcher.h"

#include "base/message.h"
#include "base/status.h"
#include "ui/ui.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PREFIX "camsieve: "

enum { KEPT_LINES = 8, EXIT_SIGNAL_BASE = 128 };

/* The last messages, the oldest first. */
struct transcript {
    char text[KEPT_LINES * (MESSAGE_HELD_BYTES + 1) + 1];
    int lines;
};

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t worker, was_stopped;

static void pass_on(int number)
{
    int saved_errno = errno;
    was_stopped = true;
    kill(worker, number);
    errno = saved_errno;
}

static void handle_stop_signals(void (*handler)(int))
{
    for (size_t i = 0; i < sizeof stop_signals / sizeof *stop_signals; i++)
        if (signal(stop_signals[i], handler) == SIG_IGN) /* as under nohup */
            signal(stop_signals[i], SIG_IGN);
}

static void keep(struct transcript *kept, const char *line)
{
    if (kept->lines == KEPT_LINES) {
        const char *second = strchr(kept->text, '\n') + 1;
        memmove(kept->text, second, strlen(second) + 1);
        kept->lines--;
    }
    size_t used = strlen(kept->text);
    snprintf(kept->text + used, sizeof kept->text - used, "%.*s\n", MESSAGE_HELD_BYTES, line);
    kept->lines++;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void relay(FILE *messages, struct transcript *kept)
{
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, messages) > 0) {
        line[strcspn(line, "\n")] = '\0';
        message_relay(line);
        if (starts_with(line, PREFIX) && !starts_with(line, PREFIX "chain: "))
            keep(kept, line + strlen(PREFIX));
    }
    free(line);
}

static int supervise(FILE *messages)
{
    struct transcript kept = {0};
    handle_stop_signals(pass_on);
    message_stop_waiting(); /* without it only this process waits, and the call goes on */
    relay(messages, &kept);
    fclose(messages);
    int outcome = 0;
    waitpid(worker, &outcome, 0);
    handle_stop_signals(SIG_DFL);

    int status = WIFEXITED(outcome) ? WEXITSTATUS(outcome) : EXIT_SIGNAL_BASE + WTERMSIG(outcome);
    bool has_crashed = WIFSIGNALED(outcome) && WTERMSIG(outcome) != SIGTERM && !was_stopped;
    if (has_crashed) {
        char line[128];
        snprintf(line, sizeof line, "crashed: %s; %s", strsignal(WTERMSIG(outcome)),
                 WTERMSIG(outcome) == SIGKILL ? "the system may have run out of memory"
                                              : "CAMSIEVE_DEBUG=1 in a terminal may show more");
        message("%s", line);
        keep(&kept, line);
    }
    /* A session that is ending must not be kept waiting. */
    if (has_crashed || (!was_stopped && (status == STATUS_FAILED || status == STATUS_USAGE)))
        ui_show_failure(kept.text);
    message_finish();
    return status;
}

void launcher_supervise(void)
{
    int ends[2];
    FILE *messages = pipe2(ends, O_CLOEXEC) == 0 ? fdopen(ends[0], "r") : NULL;
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, the status would be lost */
    pid_t child = messages ? fork() : -1;
    if (child < 0) {
        message("cannot start: %s", strerror(errno));
        exit(STATUS_FAILED);
    }
    if (child > 0) {
        worker = child;
        close(ends[1]);
        exit(supervise(messages));
    }
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    fclose(messages);
    dup3(ends[1], message_descriptor(), O_CLOEXEC);
    close(ends[1]);
}
