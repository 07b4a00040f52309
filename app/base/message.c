#include "base/message.h"

#include "base/clock.h"
#include "base/spool.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PREFIX "camsieve: "
#define ERASE_LINE "\r\033[K"

static int message_fd = STDERR_FILENO;

static pthread_mutex_t print_lock = PTHREAD_MUTEX_INITIALIZER;
static bool progress_is_showing;
static pthread_mutex_t notice_lock = PTHREAD_MUTEX_INITIALIZER;
static struct notice newest_notice;

static _Thread_local struct held_message *holding;

/* The next file that we open would take a closed stream's number, and receive its text.
 * The stand-in is read-only, so that writing to it still fails. */
static void fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            return;
}

void message_init(void)
{
    fill_closed_streams();
    if (getenv("CAMSIEVE_DEBUG"))
        return;
    int null_fd = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (null_fd < 0)
        return;
    int kept_fd = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (kept_fd >= 0) {
        message_fd = kept_fd;
        dup2(null_fd, STDERR_FILENO);
    }
    close(null_fd);
}

/* A file name may hold a newline or a terminal's escape code. As ls does, show '?' for each. */
static void hide_control_characters(char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7f')
            *text = '?';
}

void message_post_notice(const char *text)
{
    pthread_mutex_lock(&notice_lock);
    snprintf(newest_notice.text, sizeof newest_notice.text, "%.*s",
             (int)sizeof newest_notice.text - 1, text);
    newest_notice.time_ns = clock_now_ns();
    pthread_mutex_unlock(&notice_lock);
}

/* With print_lock held. */
static void print(const char *prefix, const char *text, const char *ending)
{
    const char *erase = progress_is_showing ? ERASE_LINE : "";
    if (!spool_add((const char *const[]){erase, prefix, text, ending, NULL}))
        dprintf(message_fd, "%s%s%s%s", erase, prefix, text, ending);
}

static void print_line(const char *prefix, const char *text)
{
    pthread_mutex_lock(&print_lock);
    print(prefix, text, "\n");
    progress_is_showing = false;
    pthread_mutex_unlock(&print_lock);
}

__attribute__((format(printf, 2, 0))) static void say(bool on_screen, const char *format,
                                                      va_list arguments)
{
    if (holding) {
        vsnprintf(holding->text, sizeof holding->text, format, arguments);
        return;
    }
    /* Only a long message needs memory, and can do without its end. */
    char start[MESSAGE_HELD_BYTES], *whole;
    va_list copy;
    va_copy(copy, arguments);
    if (vsnprintf(start, sizeof start, format, arguments) < (int)sizeof start ||
        vasprintf(&whole, format, copy) < 0)
        whole = NULL;
    va_end(copy);
    char *text = whole ? whole : start;
    hide_control_characters(text);
    if (on_screen)
        message_post_notice(text);
    print_line(PREFIX, text);
    free(whole);
}

void message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(false, format, arguments);
    va_end(arguments);
}

void message_on_screen(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(true, format, arguments);
    va_end(arguments);
}

void message_relay(const char *line)
{
    print_line("", line);
}

int message_stop_waiting(void)
{
    return spool_start(message_fd);
}

void message_finish(void)
{
    spool_stop();
}

void message_hold(struct held_message *held)
{
    held->text[0] = '\0';
    held->outer = holding;
    holding = held;
}

void message_release(const struct held_message *held)
{
    holding = held->outer;
}

int message_descriptor(void)
{
    return message_fd;
}

bool message_has_terminal(void)
{
    return isatty(message_fd);
}

void message_progress(const char *line)
{
    if (!message_has_terminal() || (*line && !spool_is_empty()))
        return;
    pthread_mutex_lock(&print_lock);
    progress_is_showing |= *line != '\0';
    print(*line ? PREFIX : "", line, "");
    progress_is_showing = *line;
    pthread_mutex_unlock(&print_lock);
}

struct notice message_notice(void)
{
    pthread_mutex_lock(&notice_lock);
    struct notice notice = newest_notice;
    pthread_mutex_unlock(&notice_lock);
    return notice;
}
