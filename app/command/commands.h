/* The state of a run that its user can change, and the commands that change it. Nothing here knows
 * a key, a window or the pipeline: the reply tells the caller what is left to do.
 */
#ifndef APP_COMMAND_COMMANDS_H
#define APP_COMMAND_COMMANDS_H

#include "command/stages.h"
#include "pipeline/settings.h"

struct run_state {
    struct settings settings; /* its chain belongs to `stages` */
    struct stages stages;
    const char *cuda_problem;
    int preset; /* the last one chosen; -1 for none */
    bool fullscreen, help, rates;
};

enum command_id {
    COMMAND_TOGGLE_STAGE,  /* of `filter` */
    COMMAND_STEP_STRENGTH, /* by `number`: -1 or 1, as for the other steps */
    COMMAND_CHOOSE_PRESET, /* `number` counts from 1; 0 is no filter */
    COMMAND_STEP_PRESET,
    COMMAND_TOGGLE_BACKEND,
    COMMAND_TOGGLE_TRANSFER,
    COMMAND_TOGGLE_KERNEL,
    COMMAND_STEP_BLOCK,
    COMMAND_NEXT_VIEW,
    COMMAND_TOGGLE_PAUSE,
    COMMAND_TOGGLE_BLACK,
    COMMAND_TOGGLE_FULLSCREEN,
    COMMAND_TOGGLE_RATES,
    COMMAND_TOGGLE_HELP,
    COMMAND_SNAPSHOT,
    COMMAND_TOGGLE_RECORDING,
    COMMAND_NEXT_CAMERA,
    COMMAND_QUIT,
};

struct command {
    enum command_id id;
    int number;
    const char *filter;
};

enum effect {
    EFFECT_NONE,
    EFFECT_REFUSED,  /* the text says why */
    EFFECT_SETTINGS, /* pass them to the pipeline */
    EFFECT_SNAPSHOT,
    EFFECT_RECORDING,
    EFFECT_NEXT_CAMERA,
    EFFECT_QUIT,
};

struct reply {
    enum effect effect;
    char text[8192]; /* to show and print, unless empty */
};

/* `cuda_problem` is NULL where CUDA works, and outlives the state. */
void run_state_init(struct run_state *state, const struct settings *initial,
                    const char *cuda_problem);
void run_state_free(struct run_state *state);

struct reply command_run(struct run_state *state, struct command command);

/* In words: "CUDA, zero-copy, fast kernels". */
void describe_backend(const struct settings *settings, char *text, size_t size);

#endif
