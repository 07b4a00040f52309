/* The machine, as far as it explains a timing. Its name is left out, since reports get shared. */
#ifndef APP_BENCH_HOST_H
#define APP_BENCH_HOST_H

#include <jansson.h>

struct host {
    char cpu[128];
    char system[200]; /* "Linux 6.1.0 x86_64" */
    int processors;   /* that this process may use */
};

struct host host_describe(void);

/* NULL if memory ran out. */
json_t *host_json(const struct host *host);

#endif
