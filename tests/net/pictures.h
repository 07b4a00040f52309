/* Pictures of the network's size. */
#ifndef TESTS_NET_PICTURES_H
#define TESTS_NET_PICTURES_H

#include "ops/net.h"

struct net_picture {
    uint8_t samples[NET_HEIGHT][NET_WIDTH][3]; /* BGR */
};

struct net_mask {
    uint8_t levels[NET_HEIGHT][NET_WIDTH];
};

struct image net_picture_image(struct net_picture *picture);
struct image net_mask_image(struct net_mask *mask);

/* A crude head and shoulders before a wall. MediaPipe's answers for just these bytes are recorded
 * in tests/gpu/net/test_net.c, so it must not change. */
void draw_bust(struct net_picture *picture);

#endif
