/* The rule of ops/net_layer.h as naive code: one sample at a time, one whole step after another. */
#ifndef TESTS_NET_RULE_H
#define TESTS_NET_RULE_H

#include "net/model.h"
#include "pictures.h"

enum { LOGIT_COUNT = NET_WIDTH * NET_HEIGHT };

struct net_answer {
    float logits[NET_COUNT][LOGIT_COUNT]; /* as the last map holds them */
    struct net_mask mask;
};

void rule_answer(const struct model *model, const struct net_picture *picture,
                 struct net_answer *answer);

#endif
