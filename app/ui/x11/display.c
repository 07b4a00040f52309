#include "ui/x11/display.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/status.h"
#include "base/thread.h"
#include "base/wait.h"
#include "ui/x11/desktop.h"

#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

enum { CONNECT_LIMIT_S = 5, CLOSE_LIMIT_S = 3 };

/* It is never closed: a server whose last client leaves resets, and turns the next one away. */
static Display *connection;

static bool is_guarding;
static struct pipeline *guarded;
static pthread_t guarded_thread;
static sigjmp_buf failed_start;

static pthread_t watchdog;
static int closed_fd = -1; /* tells the watchdog that the windows are gone; -1 without one */

static void *open_display(void *unused)
{
    (void)unused;
    return XOpenDisplay(NULL);
}

/* Xlib would wait for ever for a server that is frozen. */
static Display *connect_in_time(void)
{
    /* If the thread has to be left behind, it must not take the program's signals. */
    pthread_t thread;
    if (thread_start_without_signals(&thread, open_display, NULL) != 0)
        return XOpenDisplay(NULL);

    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += CONNECT_LIMIT_S;
    void *display;
    if (pthread_timedjoin_np(thread, &display, &deadline) == 0)
        return display;
    pthread_detach(thread);
    return NULL;
}

/* Keys and tiling need X windows whose pixels are the screen's, whichever toolkit highgui uses. */
static void configure_toolkits(void)
{
    setenv("QT_QPA_PLATFORM", "xcb", 1);
    setenv("QT_ENABLE_HIGHDPI_SCALING", "0", 1);
    unsetenv("QT_AUTO_SCREEN_SCALE_FACTOR");
    unsetenv("QT_SCALE_FACTOR");
    unsetenv("QT_SCREEN_SCALE_FACTORS");
    setenv("RESOURCE_NAME", "camsieve", 1); /* Qt puts it in WM_CLASS before a window shows */
    setenv("GDK_BACKEND", "x11", 1);
    setenv("GDK_SCALE", "1", 1);
    /* A key that GTK takes through XInput 2 reaches no other client. */
    setenv("GDK_CORE_DEVICE_EVENTS", "1", 1);
    setenv("OPENCV_UI_PRIORITY_WAYLAND", "0", 1);
}

static const char *find_problem(void)
{
    static char problem[256];
    const char *name = getenv("DISPLAY"), *wayland = getenv("WAYLAND_DISPLAY");
    if (!name || !*name)
        return wayland && *wayland
                   ? "this Wayland session has no X display (DISPLAY is not set); enable XWayland, "
                     "or use --headless"
                   : "there is no display (DISPLAY is not set); run camsieve on a desktop, or use "
                     "--headless";

    connection = connect_in_time();
    if (!connection) {
        snprintf(problem, sizeof problem,
                 "the display %.100s does not answer, or refuses this user; check DISPLAY and "
                 "XAUTHORITY, or use --headless",
                 name);
        return problem;
    }
    configure_toolkits();
    return NULL;
}

const char *display_check(void)
{
    static const char *problem;
    if (!connection && !problem)
        problem = find_problem();
    return problem;
}

enum view display_default_view(void)
{
    return desktop_is_xwayland(connection) ? VIEW_GRID : VIEW_WINDOWS;
}

/* A frozen server blocks the windows' thread inside Xlib, where no signal can reach it. */
static void *watch_for_freeze(void *unused)
{
    (void)unused;
    struct pollfd fds[] = {{closed_fd, POLLIN, 0}, {pipeline_interrupt_fd(guarded), POLLIN, 0}};
    while (poll(fds, 2, -1) < 0)
        continue;
    if (wait_until_ns(closed_fd, clock_now_ns() + CLOSE_LIMIT_S * NS_PER_S)) {
        message("the display %s does not answer, so the windows are left as they are",
                DisplayString(connection));
        pipeline_exit(guarded);
    }
    return NULL;
}

static void start_watchdog(void)
{
    closed_fd = eventfd(0, EFD_CLOEXEC);
    if (closed_fd >= 0 && pthread_create(&watchdog, NULL, watch_for_freeze, NULL) != 0) {
        close(closed_fd);
        closed_fd = -1;
    }
}

/* Never returns if the watchdog is already ending the process. */
static void stop_watchdog(void)
{
    if (closed_fd < 0)
        return;
    eventfd_write(closed_fd, 1);
    pthread_join(watchdog, NULL);
    close(closed_fd);
    closed_fd = -1;
}

/* Say why the display is lost, finish the outputs and exit. It returns instead if the windows are
 * closed already, or if this is not their thread. */
static void abandon(const char *cause)
{
    if (!pthread_equal(pthread_self(), guarded_thread))
        return;
    stop_watchdog();
    if (!is_guarding)
        return;
    is_guarding = false;
    message("the display %s %s; use --headless to run without it", DisplayString(connection),
            cause);
    if (guarded)
        pipeline_abandon(guarded);
    message_finish();
    _exit(STATUS_FAILED);
}

/* Qt calls exit() when its connection breaks. */
static void on_exit_call(void)
{
    abandon("has gone away");
}

static int on_broken_connection(Display *display)
{
    (void)display;
    on_exit_call();
    return 0;
}

/* Qt calls abort() when it cannot start. */
static void on_abort_call(int signal_number)
{
    (void)signal_number;
    /* NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): both only read a thread's id */
    if (pthread_equal(pthread_self(), guarded_thread))
        siglongjmp(failed_start, 1);
}

/* Any window may vanish between two requests, and Xlib's default is to exit. */
static int ignore_error(Display *display, XErrorEvent *error)
{
    (void)display;
    (void)error;
    return 0;
}

static void install_handlers(void)
{
    XSetErrorHandler(ignore_error);
    XSetIOErrorHandler(on_broken_connection);
    atexit(on_exit_call);
}

bool display_begin(struct pipeline *pipeline, struct windows *windows)
{
    guarded_thread = pthread_self();
    guarded = pipeline;
    is_guarding = true;
    if (pipeline)
        start_watchdog();
    install_handlers();
    if (sigsetjmp(failed_start, 1)) {
        signal(SIGABRT, SIG_DFL);
        abandon("cannot be used by OpenCV's window toolkit (CAMSIEVE_DEBUG=1 shows why)");
    }

    /* An abort after the toolkit has started is a fault, and must look like one. */
    signal(SIGABRT, on_abort_call);
    bool ok = windows_open(windows, connection);
    signal(SIGABRT, SIG_DFL);

    /* The toolkit has replaced our handlers, and its destructors would run before our last. */
    install_handlers();
    return ok;
}

void display_end(struct windows *windows)
{
    windows_close(windows);
    stop_watchdog();
    is_guarding = false;
}
