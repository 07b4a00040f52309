#include "command/outcome.h"

#include <stdarg.h>
#include <stdio.h>

struct outcome outcome_say(enum effect effect, const char *format, ...)
{
    struct outcome outcome = {.effect = effect};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(outcome.text, sizeof outcome.text, format, arguments);
    va_end(arguments);
    return outcome;
}

struct outcome outcome_refuse_chain(camsieve_status status, const char *problem)
{
    /* Other errors name the stage at fault, which shows that the chain has not changed. */
    return outcome_say(EFFECT_REFUSED, "%s%s", problem,
                       status == CAMSIEVE_ERROR_MEMORY ? "; keeping the last chain" : "");
}

const char *outcome_chain_to_load(const struct outcome *outcome)
{
    return outcome->to_load ? outcome->to_load : outcome->text;
}

struct outcome outcome_take_chain(struct run_state *state, const struct outcome *outcome,
                                  camsieve_chain *loaded, camsieve_status status,
                                  const char *problem)
{
    return loaded ? outcome->take(state, loaded, outcome->stage)
                  : outcome_refuse_chain(status, problem);
}
