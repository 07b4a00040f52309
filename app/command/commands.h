/* The table of commands: each one's name, argument and help, and what it does to the state. Nothing
 * here knows a key, a window or a thread: the outcome tells the controller what is left to do.
 */
#ifndef APP_COMMAND_COMMANDS_H
#define APP_COMMAND_COMMANDS_H

#include "command/state.h"

enum effect {
    EFFECT_NONE,
    EFFECT_REFUSED,  /* the text says why */
    EFFECT_SETTINGS, /* pass them to the pipeline */
    EFFECT_CHAIN,    /* likewise, and put the old stages back if it refuses */
    EFFECT_PRESET,   /* load the state's look, and go on with command_take_chain() */
    EFFECT_STAGES,   /* likewise the chain in the text, whose stages are to be switched on */
    EFFECT_SNAPSHOT,
    EFFECT_RECORDING,
    EFFECT_NEXT_CAMERA,
    EFFECT_QUIT,
};

struct outcome {
    enum effect effect;
    char text[8192]; /* for whoever asked; may be empty */
};

enum command_timing {
    COMMAND_IN_TURN,
    COMMAND_HIDES,   /* in turn too, but nobody sees the picture while it waits */
    COMMAND_AT_ONCE, /* it concerns the windows alone, so nothing need wait for it or it for any */
};

/* A row has one of run, flag_offset and effect. */
struct command_row {
    const char *name;
    const char *argument; /* "FILTERS", "N" or "STEPS"; NULL if it takes none */
    const char *help;
    struct outcome (*run)(struct run_state *state, const char *argument);
    size_t flag_offset; /* of a switch in the state */
    enum effect effect;
    enum command_timing timing;
};

struct command {
    const struct command_row *row;
    char argument[32];
};

/* Text such as "snapshot" or "step look -1". False if it is no command. */
bool command_parse(const char *text, struct command *command);

struct outcome command_run(struct run_state *state, const struct command *command);

/* The chain to load for this outcome, or NULL. It lasts as long as the outcome. */
const char *command_chain_to_load(const struct run_state *state, const struct outcome *outcome);

/* Finish the command that had this effect. If there is no chain, the status and the problem say
 * why. */
struct outcome command_take_chain(struct run_state *state, enum effect effect,
                                  camsieve_chain *chain, camsieve_status status,
                                  const char *problem);

#endif
