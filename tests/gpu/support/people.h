/* The person model, which a machine without a network may lack. */
#ifndef TESTS_GPU_SUPPORT_PEOPLE_H
#define TESTS_GPU_SUPPORT_PEOPLE_H

#include "harness.h"

bool has_model(void);

/* Without the model the test is skipped; or it fails, if CI is set in the environment. */
void need_model(void);

bool filter_finds_people(const camsieve_filter *filter);
bool chain_finds_people(const camsieve_chain *chain);

#endif
