/* Another library's way to decode a 4:2:2 JPEG from host memory into planes on the GPU. Like a
 * `peer` it is a shared object, which exports one symbol: `jpeg_peer`.
 */
#ifndef TESTS_BENCH_PEERS_JPEG_PEER_H
#define TESTS_BENCH_PEERS_JPEG_PEER_H

#include <stddef.h>
#include <stdint.h>

/* What undoes the Huffman code. */
enum jpeg_method { HUFFMAN_ON_CPU, HUFFMAN_IN_KERNELS, HARDWARE_ENGINE, JPEG_METHOD_COUNT };

struct jpeg_instance {
    int width, height;
    enum jpeg_method method;
    char description[256]; /* open() fills it in */
    void *state;           /* the peer's own */
};

/* Each returns NULL, or else what went wrong. close() follows every open(). */
struct jpeg_peer {
    const char *(*open)(struct jpeg_instance *instance);
    /* It returns once the planes are complete. */
    const char *(*decode)(struct jpeg_instance *instance, const uint8_t *bytes, size_t size);
    /* Copy plane 0, 1 or 2 of the last frame to the host. */
    const char *(*fetch)(struct jpeg_instance *instance, int plane, uint8_t *out, size_t stride);
    void (*close)(struct jpeg_instance *instance);
};

extern const struct jpeg_peer jpeg_peer;

#endif
