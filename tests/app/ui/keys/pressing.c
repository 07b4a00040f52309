#include "app/ui/keys/pressing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct run_state run;

int finish(void **state)
{
    (void)state;
    run_state_free(&run);
    return 0;
}

int pictures_read;
const char *model_dir;

static camsieve_status read_one_pixel(void *user, const char *path, camsieve_frame **frame,
                                      char *problem, size_t size)
{
    static uint8_t pixel[3];
    pictures_read++;
    return camsieve_frame_wrap(CAMSIEVE_FORMAT_BGR, 1, 1, (uint8_t *[]){pixel},
                               (size_t[]){sizeof pixel}, NULL, NULL, frame);
}

static camsieve_status parse(const char *text, camsieve_chain **chain)
{
    camsieve_chain_options options = CAMSIEVE_CHAIN_OPTIONS_INIT;
    options.read_picture = read_one_pixel;
    options.model_dir = model_dir;
    return camsieve_chain_parse_with(text, &options, chain, NULL);
}

void need_model(void)
{
    const char *ci = getenv("CI");
    camsieve_chain *chain;
    if (parse("matte", &chain) == CAMSIEVE_OK) {
        camsieve_chain_release(chain);
    } else if (ci && *ci) {
        fail_msg("%s", camsieve_last_error());
    } else {
        print_message("%s\n", camsieve_last_error());
        skip();
    }
}

void start(const char *text, const char *cuda_problem)
{
    struct settings settings = {.backend =
                                    cuda_problem ? CAMSIEVE_BACKEND_CPU : CAMSIEVE_BACKEND_CUDA,
                                .block_width = 16,
                                .block_height = 16};
    assert_int_equal(parse(text, &settings.chain), CAMSIEVE_OK);
    run_state_free(&run);
    run_state_init(&run, &settings);
    snprintf(run.cuda_problem, sizeof run.cuda_problem, "%s", cuda_problem ? cuda_problem : "");
    camsieve_chain_release(settings.chain);
}

struct outcome key_run(unsigned long key, bool is_repeat)
{
    struct command command;
    return key_command(key, is_repeat, &command) ? command_run_whole(&command)
                                                 : (struct outcome){.effect = EFFECT_NONE};
}

struct outcome command_run_whole(const struct command *command)
{
    struct outcome outcome = command_run(&run, command);
    if (outcome.effect != EFFECT_LOAD)
        return outcome;
    camsieve_chain *chain;
    camsieve_status status = parse(outcome_chain_to_load(&outcome), &chain);
    outcome = outcome_take_chain(&run, &outcome, chain, status, camsieve_last_error());
    camsieve_chain_release(chain);
    return outcome;
}

enum effect press(unsigned long key)
{
    return key_run(key, false).effect;
}

void pass_preset(unsigned long key)
{
    struct command command;
    assert_true(key_command(key, false, &command));
    assert_int_equal(command_run(&run, &command).effect, EFFECT_LOAD);
}

void expect_chain(unsigned long key, const char *chain)
{
    struct outcome outcome = key_run(key, false);
    assert_int_equal(outcome.effect, EFFECT_CHAIN);
    assert_string_equal(camsieve_chain_text(run.settings.chain), chain);
    assert_memory_equal(outcome.text, "chain: ", 7);
    assert_string_equal(outcome.text + 7, chain);
}

void expect_refusal(unsigned long key, const char *reason)
{
    struct settings before;
    memcpy(&before, &run.settings, sizeof before);
    struct outcome outcome = key_run(key, false);
    assert_int_equal(outcome.effect, EFFECT_REFUSED);
    assert_non_null(strstr(outcome.text, reason));
    assert_memory_equal(&before, &run.settings, sizeof before);
}

void expect_merger(const char *chain, const char *preset, const char *merged)
{
    const camsieve_preset own = {.name = "own", .chain = preset};
    presets_set_own(&own, 1);
    start(chain, NULL);
    expect_chain(XK_Left, merged);
    presets_set_own(NULL, 0);
}
