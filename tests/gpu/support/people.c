#include "people.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Why the model cannot be had, or "". */
static const char *model_problem(void)
{
    static char problem[512];
    static bool is_known;
    if (!is_known) {
        camsieve_chain *chain = NULL;
        if (camsieve_chain_parse("matte", &chain, NULL) != CAMSIEVE_OK)
            snprintf(problem, sizeof problem, "%s", camsieve_last_error());
        camsieve_chain_release(chain);
        is_known = true;
    }
    return problem;
}

bool has_model(void)
{
    return !model_problem()[0];
}

void need_model(void)
{
    if (has_model())
        return;
    const char *ci = getenv("CI");
    if (ci && *ci)
        fail_test("%s", model_problem());
    skip_test(model_problem());
}

bool filter_finds_people(const camsieve_filter *filter)
{
    static const char *const names[] = {"portrait", "backdrop", "matte", "follow"};
    for (int i = 0; i < LENGTH(names); i++)
        if (strcmp(filter->name, names[i]) == 0)
            return true;
    return false;
}

bool chain_finds_people(const camsieve_chain *chain)
{
    for (int stage = 1; stage <= camsieve_chain_length(chain); stage++)
        if (filter_finds_people(camsieve_chain_stage_filter(chain, stage)))
            return true;
    return false;
}
