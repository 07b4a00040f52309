/* Each allocation of the engine fails in turn, on the CPU. */
#include "session.h"

#include <string.h>

__typeof__(strdup) faulty_strdup;
void faulty_free(void *memory);

static camsieve_status made(camsieve_status status, camsieve_chain *const *chain)
{
    trial_require((status == CAMSIEVE_OK) == (*chain != NULL), "the chain belies the status");
    trial_require(status == CAMSIEVE_OK || status == CAMSIEVE_ERROR_MEMORY, "the status is wrong");
    return status;
}

static void try_parse(const void *text)
{
    camsieve_chain *chain, *adjusted;
    trial_arm();
    assert_true(
        attempt(made(camsieve_chain_parse_with(text, &chain_options, &chain, NULL), &chain)));
    assert_true(attempt(made(camsieve_chain_adjust(chain, 0, &adjusted), &adjusted)));
    assert_string_equal(camsieve_chain_text(chain), text);
    assert_string_equal(camsieve_chain_text(adjusted), text);
    camsieve_chain_release(adjusted);
    camsieve_chain_release(chain);
}

static void try_preset(const void *unused)
{
    camsieve_chain *chain;
    trial_arm();
    assert_true(attempt(made(camsieve_chain_parse("flip,comic", &chain, NULL), &chain)));
    assert_string_equal(camsieve_chain_text(chain), "flip,cartoon=4");
    camsieve_chain_release(chain);
}

static char *locate(const void *user, const char *name)
{
    return faulty_strdup(user);
}

static void try_relocate(const void *unused)
{
    trial_arm();
    char *text = camsieve_chain_relocate("GRAY, lut=a.cube", locate, "/b.cube");
    trial_require(injected().failures ? !text : text && !strcmp(text, "grey,lut=/b.cube"),
                  "the text is wrong");
    faulty_free(text);
}

static void parsing(void **state)
{
    assert_true(sweep(CALL_ALLOCATION, try_parse, "grey,box=3,sobel") > 0);
    assert_true(sweep(CALL_ALLOCATION, try_parse, chain_with_files()) > 0);
    assert_true(sweep(CALL_ALLOCATION, try_preset, NULL) > 0);
    assert_true(sweep(CALL_ALLOCATION, try_relocate, NULL) > 0);
}

static void start_and_end(void **state)
{
    sweep_starts(ON_CPU, CALL_ALLOCATION);
}

static void changes_of_chain_size_and_format(void **state)
{
    sweep_changes(ON_CPU, CALL_ALLOCATION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsing),
        cmocka_unit_test(start_and_end),
        cmocka_unit_test(changes_of_chain_size_and_format),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
