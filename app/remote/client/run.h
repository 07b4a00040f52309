/* camsievectl's connections to running camsieves. Deadlines are times of clock_now_ns(). */
#ifndef APP_REMOTE_CLIENT_RUN_H
#define APP_REMOTE_CLIENT_RUN_H

#include "remote/address.h"

#include <jansson.h>
#include <stdint.h>

struct run {
    char name[NAME_SIZE];
    int fd;    /* -1 unless it is connected */
    int error; /* then the system's reason */
    pid_t pid;
    char *input;
    size_t input_size;
};

/* False if no run has this name. One that is there but cannot be reached has an `error`, which
 * run_send() reports. Close it in either case. */
bool run_connect(struct run *run, const struct socket_folder *folder, const char *name);
void run_close(struct run *run);

/* False after a message. It does not wait. A run that has hung up shows only when it is read. */
bool run_send(struct run *run, const char *request);

enum arrival {
    ARRIVAL_REPLY,
    ARRIVAL_END, /* the run has hung up */
    ARRIVAL_TIMEOUT,
    ARRIVAL_UNWANTED, /* nobody reads standard output any more */
    ARRIVAL_FAULT,    /* after a message */
};

/* Wait for the next line. The caller frees *reply, which is NULL unless one came. With the deadline
 * WHILE_OUTPUT_IS_READ it waits for as long as anybody can see the result. */
#define WHILE_OUTPUT_IS_READ INT64_MAX
enum arrival run_receive(struct run *run, int64_t deadline_ns, json_t **reply);

struct runs {
    struct run *items;
    int count;
};

/* Connect to the run `name`, if there is one, or to all in the order of their names if it is NULL.
 * False after a message. */
bool runs_find(struct runs *runs, const struct socket_folder *folder, const char *name);
void runs_close(struct runs *runs);

#endif
