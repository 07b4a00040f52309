/* Preloaded into the program, this makes the system lack something, for its libraries too:
 *
 *     SHORTAGE_THREADS=N   only the first N threads start; each refusal is noted in ./refused
 *     SHORTAGE_LOCKS=1     no file can be locked
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *user)
{
    static atomic_long started;
    const char *limit = getenv("SHORTAGE_THREADS");
    if (limit && started++ >= strtol(limit, NULL, 10)) {
        close(creat("refused", 0666));
        return EAGAIN;
    }
    __typeof__(pthread_create) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "pthread_create");
    return real(thread, attributes, run, user);
}

int fcntl(int fd, int command, ...)
{
    if (getenv("SHORTAGE_LOCKS") && (command == F_SETLK || command == F_GETLK ||
                                     command == F_OFD_SETLK || command == F_OFD_GETLK)) {
        errno = ENOLCK;
        return -1;
    }
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    __typeof__(fcntl) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "fcntl");
    return real(fd, command, argument);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
