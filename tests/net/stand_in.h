/* A file with the person model's convolutions and random weights, so that most tests of the
 * network, and its fuzzer, need no real model. */
#ifndef TESTS_NET_STAND_IN_H
#define TESTS_NET_STAND_IN_H

#include "net/model.h"

struct stand_in {
    uint8_t bytes[32768];
    size_t size;
};

void stand_in_write(struct stand_in *file, uint32_t seed);

#endif
