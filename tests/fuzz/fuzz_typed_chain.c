/* Chains with presets: what they expand to is a chain, and can be typed again with that meaning. */
#include "fuzz.h"

#include "command/typed_chain.h"

static const camsieve_preset own[] = {
    {"mirror", "mirror,flip", ""},
    {"none", "invert", ""},
    {"noir", "none", ""},
    {"my film", "lut=/a\\,b.cube,vignette=40", ""},
};

static void check_round_trip(const char *filters)
{
    assert(camsieve_chain_check(filters) == CAMSIEVE_OK);
    char *typed = typed_chain_from_filters(filters), *again;
    assert(typed_chain_expand(typed, (struct chain_origin){0}, &again) == STATUS_OK);
    assert(strcmp(again, filters) == 0);
    free(again);
    free(typed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    presets_set_own(own, sizeof own / sizeof *own);
    char *text = fuzz_text(data, size), *filters;
    struct chain_origin origin = {.definition = size % 2 ? own : NULL};
    if (typed_chain_expand(text, origin, &filters) == STATUS_OK)
        check_round_trip(filters);
    free(filters);
    free(text);
    return 0;
}
