/* Preloaded into camsieve, this gives it the faults that the words in SABOTAGE name. */
#include <dlfcn.h>
#include <fcntl.h>
#include <jansson.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <X11/Xlib.h>

enum { LEAK_BYTES = 1 << 20, LEAK_PERIOD_US = 250000, ONSET_US = 3000000 };

static atomic_bool has_set_in;

static bool wants(const char *word)
{
    const char *words = getenv("SABOTAGE");
    return words && strstr(words, word);
}

/* ISO C has no cast from dlsym()'s result to a function. */
#define FIND_REAL(function)                                                                        \
    __typeof__(function) *real;                                                                    \
    *(void **)&real = dlsym(RTLD_NEXT, #function)

static void *sleep_for_good(void *unused)
{
    for (;;)
        pause();
    return NULL;
}

/* ---- Leaks, and a bad end ---- */

static void *leak_for_good(void *unused)
{
    Display *display = XOpenDisplay(NULL);
    for (;; usleep(LEAK_PERIOD_US)) {
        /* Shared mappings are never merged. */
        char *memory =
            mmap(NULL, LEAK_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        if (memory != MAP_FAILED)
            memset(memory, 1, LEAK_BYTES);
        pthread_create(&(pthread_t){0}, NULL, sleep_for_good, NULL);
        open("/dev/null", O_RDONLY);
        XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
        XFlush(display);
    }
    return NULL;
}

static void *set_in(void *unused)
{
    usleep(ONSET_US);
    has_set_in = true;
    if (wants("crash"))
        raise(SIGKILL);
    return wants("leak") ? leak_for_good(NULL) : NULL;
}

__attribute__((constructor)) static void begin(void)
{
    pthread_create(&(pthread_t){0}, NULL, set_in, NULL);
}

__attribute__((destructor)) static void end(void)
{
    json_t *stats = wants("miscount") ? json_load_file("stats.json", 0, NULL) : NULL;
    if (stats) {
        json_object_set_new(stats, "frames_in", json_integer(1));
        json_dump_file(stats, "stats.json", 0);
    }
    if (wants("status"))
        _exit(3);
    if (wants("stray"))
        creat("saved/stray.png", 0666);
}

/* ---- Standing still ---- */

/* The demo waits here for its next frame's turn. */
int ppoll(struct pollfd *fds, nfds_t nfds, const struct timespec *timeout, const sigset_t *ss)
{
    FIND_REAL(ppoll);
    if (has_set_in && wants("freeze") && gettid() != getpid())
        sleep_for_good(NULL);
    return real(fds, nfds, timeout, ss);
}

int XPending(Display *display)
{
    FIND_REAL(XPending);
    return has_set_in && wants("deaf") ? 0 : real(display);
}

/* ---- Files ---- */

static bool damage(int fd, const char *path)
{
    static const char rubbish[] = "This is no picture, and no part of one. Nor is this.";
    off_t size = lseek(fd, 0, SEEK_END);
    bool is_png = strstr(path, ".png"), is_mp4 = strstr(path, ".mp4");
    if (is_mp4 && wants("cut"))
        return ftruncate(fd, size - 20) == 0;
    if (is_png && wants("scribble"))
        return pwrite(fd, rubbish, sizeof rubbish, size / 2) > 0;
    return is_png && wants("lose") && unlink(path) == 0;
}

int close(int fd)
{
    FIND_REAL(close);
    char entry[32], file[PATH_MAX] = "";
    snprintf(entry, sizeof entry, "/proc/self/fd/%d", fd);
    if (readlink(entry, file, sizeof file - 1) > 0 && strstr(file, "/saved/"))
        damage(fd, file);
    return real(fd);
}
