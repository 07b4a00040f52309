#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long setting(const char *name, long fallback)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return fallback;
    char *end;
    long value = strtol(text, &end, 10);
    if (*end || value < 0)
        fail_test("%s is '%s', which is not a whole number", name, text);
    return value;
}

void fail_test(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    fail();
    abort();
}

void skip_test(const char *reason)
{
    print_message("%s\n", reason);
    skip();
    abort();
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_test("'%s' is not in '%s'", part, text ? text : "(null)");
}

camsieve_engine *gpu_engine(camsieve_options options)
{
    camsieve_engine *engine;
    camsieve_status status = camsieve_engine_create(&options, &engine);
    if (status != CAMSIEVE_ERROR_NO_CUDA)
        assert_ok(status);
    const char *problem =
        status == CAMSIEVE_OK ? camsieve_engine_cuda_problem(engine) : camsieve_last_error();
    if (!problem)
        return engine;

    char reason[512];
    snprintf(reason, sizeof reason, "needs a GPU: %s", problem);
    if (status == CAMSIEVE_OK)
        camsieve_engine_destroy(engine);
    if (setting("CAMSIEVE_TEST_NEED_GPU", 0))
        fail_test("%s", reason);
    skip_test(reason);
}

camsieve_engine *cpu_engine(camsieve_options options)
{
    camsieve_engine *engine;
    options.backend = CAMSIEVE_BACKEND_CPU;
    options.cpu_only = true;
    assert_ok(camsieve_engine_create(&options, &engine));
    return engine;
}

camsieve_chain_options chain_options = CAMSIEVE_CHAIN_OPTIONS_INIT;

camsieve_chain *parse_chain(const char *text)
{
    camsieve_chain *chain;
    if (camsieve_chain_parse_with(text, &chain_options, &chain, NULL) != CAMSIEVE_OK)
        fail_test("cannot parse '%s': %s", text, camsieve_last_error());
    return chain;
}

void assert_prints_as(const char *typed, const char *canonical)
{
    camsieve_chain *chain = parse_chain(typed);
    assert_string_equal(camsieve_chain_text(chain), canonical);
    camsieve_chain_release(chain);
}

void assert_refused(const char *text, size_t offset, const char *mention)
{
    camsieve_chain *chain = NULL;
    size_t at = SIZE_MAX;
    camsieve_status status = camsieve_chain_parse_with(text, &chain_options, &chain, &at);
    if (status != CAMSIEVE_ERROR_CHAIN || at != offset)
        fail_test("'%s' gave status %d at offset %zu, not an error at %zu", text, status, at,
                  offset);
    assert_null(chain);
    assert_contains(camsieve_last_error(), mention);
    assert_int_not_equal(strlen(camsieve_last_error()), 0);
}

const camsieve_filter *filter_named(const char *name)
{
    const camsieve_filter *filter;
    for (int i = 0; (filter = camsieve_filter_at(i)); i++)
        if (strcmp(filter->name, name) == 0)
            return filter;
    fail_test("no filter is called '%s'", name);
}

static long scale_pct(void)
{
    return setting("CAMSIEVE_TEST_SCALE", 100);
}

int scaled(int count)
{
    long cases = count * scale_pct() / 100;
    return cases < 1 ? 1 : (int)cases;
}

rng rng_named(const char *name)
{
    rng random = {(uint64_t)setting("CAMSIEVE_TEST_SEED", 1)};
    for (; *name; name++)
        random.state = rng_next(&random) + (unsigned char)*name;
    return random;
}

/* The SplitMix64 generator. */
uint64_t rng_next(rng *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

int rng_between(rng *random, int lowest, int highest)
{
    return lowest + (int)(rng_next(random) % (uint64_t)(highest - lowest + 1));
}

bool rng_one_in(rng *random, int chances)
{
    return rng_between(random, 1, chances) == 1;
}

bool rng_within_scale(rng *random)
{
    return rng_between(random, 1, 100) <= scale_pct();
}
