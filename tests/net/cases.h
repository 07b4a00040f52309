/* What the network's cmocka tests share. */
#ifndef TESTS_NET_CASES_H
#define TESTS_NET_CASES_H

#include "gpu/support/harness.h"
#include "rule.h"

/* Where the engine finds it. Without it the test is skipped, or in CI failed. */
const char *real_model_folder(void);
struct model *real_model(void);

/* With random weights. */
struct model *stand_in_model(rng *random);

/* Black, white, the bust, and from then on noise of several kinds. */
void draw_case(struct net_picture *picture, int number, rng *random);

/* Bit for bit. */
void assert_same_logits(const float *actual, const float *expected, const char *who);

#endif
