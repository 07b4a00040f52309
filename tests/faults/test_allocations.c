/* Each allocation of the engine fails in turn, on the CPU. */
#include "session.h"

#include "camsieve_jpeg.h"
#include "gpu/support/jpegs.h"
#include "gpu/support/people.h"

#include <stdlib.h>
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

/* Each way to a JPEG's pixels: by a run, ahead of a run, and as a still. */
static void try_jpeg(const void *user)
{
    const test_jpeg *jpeg = user;
    camsieve_engine *engine = cpu_engine(DEFAULT_OPTIONS);
    camsieve_chain *chain = parse_chain("none");
    const camsieve_output output = {CAMSIEVE_STAGE_LAST, CAMSIEVE_FORMAT_AUTO};
    camsieve_frame *input, *results[3];
    trial_arm();
    assert_true(attempt(camsieve_frame_from_jpeg(engine, jpeg->data, jpeg->size, &input)));
    assert_true(attempt(camsieve_run(engine, chain, input, &output, 1, &results[0])));
    assert_true(attempt(camsieve_jpeg_decode_ahead(engine, input)));
    assert_true(attempt(camsieve_run(engine, chain, input, &output, 1, &results[1])));
    assert_true(attempt(camsieve_jpeg_salvage(engine, jpeg->data, jpeg->size, false, &results[2])));
    for (int i = 0; i < LENGTH(results); i++) {
        trial_require(*camsieve_frame_plane(results[i], 0) == *camsieve_frame_plane(results[2], 0),
                      "the pixel is wrong");
        camsieve_frame_release(results[i]);
    }
    camsieve_frame_release(input);
    camsieve_chain_release(chain);
    camsieve_engine_destroy(engine);
}

static void decoding_a_jpeg(void **state)
{
    rng random = rng_named(__func__);
    const test_jpeg jpeg =
        make_jpeg(&random, &(jpeg_recipe){16, 16, 85, .sampling = SAMPLING_GREY});
    assert_true(sweep(CALL_ALLOCATION, try_jpeg, &jpeg) > 0);
    free(jpeg.data);
}

static void parsing(void **state)
{
    assert_true(sweep(CALL_ALLOCATION, try_parse, "grey,box=3,sobel") > 0);
    assert_true(sweep(CALL_ALLOCATION, try_parse, chain_with_files()) > 0);
    assert_true(sweep(CALL_ALLOCATION, try_parse, LOW_LIGHT_CHAIN) > 0);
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

static void a_stream_that_remembers(void **state)
{
    sweep_stream("denoise", LOW_LIGHT_CHAIN);
}

static void finding_people(void **state)
{
    need_model();
    assert_true(sweep(CALL_ALLOCATION, try_parse, "follow=2,portrait=50") > 0);
    sweep_stream("denoise", "denoise,follow");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parsing),
        cmocka_unit_test(start_and_end),
        cmocka_unit_test(decoding_a_jpeg),
        cmocka_unit_test(changes_of_chain_size_and_format),
        cmocka_unit_test(a_stream_that_remembers),
        cmocka_unit_test(finding_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
