/* The table of properties: what `get`, `set`, `toggle` and `status` know by name. */
#ifndef APP_COMMAND_PROPERTIES_H
#define APP_COMMAND_PROPERTIES_H

#include "command/outcome.h"

#define SWITCH_VALUES "off|on"

/* A property is one of a list of choices, or else text. */
struct property {
    const char *name;
    const char *values; /* the choices, as "fast|textbook"; or a word for the text, as "CHAIN" */
    const char *help;

    /* A choice counts from 0. These say where it is, and the first that is given counts. */
    const char *filters; /* it is on while one of their stages is */
    size_t flag_offset;  /* of a switch in the state */
    int (*choice)(const struct run_state *state);
    /* These say how to change it. With filters, or a flag of the windows, neither is needed. */
    struct outcome (*choose)(struct run_state *state, int choice);
    enum effect effect; /* for a switch that the filter thread owns */

    json_t *(*get)(const struct run_state *state);
    command_function *set;
    argument_check *check; /* or NULL */

    bool is_read_only;
    enum command_timing timing; /* of a change */
};

/* Counted from 0, and NULL past the last. Letter case does not matter to the second. */
const struct property *property_at(int index);
const struct property *property_find(const char *name);

bool property_has_choices(const struct property *property);

/* The number of the choice with this name, or -1. A switch also takes true, yes, 1 and so on. */
int property_choice_named(const struct property *property, const char *text);

bool property_is_on(const struct run_state *state, const char *name);

/* Every value is a string. Each is NULL without memory. */
json_t *property_value(const struct run_state *state, const struct property *property);
json_t *properties_status(const struct run_state *state);

/* For a command that command_parse() has accepted. */
command_function command_set, command_toggle;

#endif
