/* Another library's way to do camsieve's work. Each is a shared object that the suite loads if it
 * can, so that none is needed to run the others. It exports one symbol, `peer`.
 */
#ifndef TESTS_BENCH_PEERS_PEER_H
#define TESTS_BENCH_PEERS_PEER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A peer at one size and setting. Grey in, a 3x3 box, Sobel, grey out; for FFmpeg, BGR into
 * `graph`. */
struct peer_instance {
    int width, height;
    size_t stride; /* of input and output alike */
    const char *graph;
    int setting;           /* from 0 to the peer's setting_count, less one */
    char description[256]; /* of that setting: open() fills it in */
    void *state;           /* the peer's own */
};

/* open() and run() return NULL, or else what went wrong. close() follows every open(). */
struct peer {
    const char *name;
    const char *differs; /* where its result differs from camsieve's; NULL if it writes none */
    int setting_count;   /* the suite tries all, and compares the fastest */
    const char *(*open)(struct peer_instance *instance);
    const char *(*run)(struct peer_instance *instance, const uint8_t *in, uint8_t *out);
    void (*close)(struct peer_instance *instance); /* may be NULL */
};

extern const struct peer peer;

#ifdef __cplusplus
}
#endif

#endif
