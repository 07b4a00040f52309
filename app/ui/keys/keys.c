#include "ui/keys/keys.h"

#include <X11/keysym.h>

enum { MAX_KEYS_IN_GROUP = 10 };

struct binding {
    unsigned long key;
    struct command command;
};

/* clang-format off */
#define DIGIT(n) {XK_##n, {.id = COMMAND_CHOOSE_PRESET, .number = (n)}}
/* clang-format on */

/* The keys of a group share a line of the help. A key of 0 ends it. */
static const struct key_group {
    struct key_help help;
    struct binding bindings[MAX_KEYS_IN_GROUP + 1];
} groups[] = {
    {{"g b s m", "Grey, box, Sobel, mirror"},
     {{XK_g, {.id = COMMAND_TOGGLE_STAGE, .filter = "grey"}},
      {XK_b, {.id = COMMAND_TOGGLE_STAGE, .filter = "box"}},
      {XK_s, {.id = COMMAND_TOGGLE_STAGE, .filter = "sobel"}},
      {XK_m, {.id = COMMAND_TOGGLE_STAGE, .filter = "mirror"}}}},
    {{"0, 1-9", "No filter; presets"},
     {DIGIT(0), DIGIT(1), DIGIT(2), DIGIT(3), DIGIT(4), DIGIT(5), DIGIT(6), DIGIT(7), DIGIT(8),
      DIGIT(9)}},
    {{"Left Right", "Previous, next preset"},
     {{XK_Left, {.id = COMMAND_STEP_PRESET, .number = -1}},
      {XK_Right, {.id = COMMAND_STEP_PRESET, .number = 1}}}},
    {{"Up Down", "Stronger, weaker"},
     {{XK_Up, {.id = COMMAND_STEP_STRENGTH, .number = 1}},
      {XK_Down, {.id = COMMAND_STEP_STRENGTH, .number = -1}}}},
    {{"Space", "Pause"}, {{XK_space, {.id = COMMAND_TOGGLE_PAUSE}}}},
    {{"x", "Send black"}, {{XK_x, {.id = COMMAND_TOGGLE_BLACK}}}},
    {{"p", "Snapshot"}, {{XK_p, {.id = COMMAND_SNAPSHOT}}}},
    {{"r", "Start or stop recording"}, {{XK_r, {.id = COMMAND_TOGGLE_RECORDING}}}},
    {{"n", "Next camera"}, {{XK_n, {.id = COMMAND_NEXT_CAMERA}}}},
    {{"Esc q", "Quit"}, {{XK_Escape, {.id = COMMAND_QUIT}}, {XK_q, {.id = COMMAND_QUIT}}}},
    {{"v", "Next view"}, {{XK_v, {.id = COMMAND_NEXT_VIEW}}}},
    {{"f", "Full screen"}, {{XK_f, {.id = COMMAND_TOGGLE_FULLSCREEN}}}},
    {{"c", "CUDA or CPU"}, {{XK_c, {.id = COMMAND_TOGGLE_BACKEND}}}},
    {{"z", "Zero-copy or copy"}, {{XK_z, {.id = COMMAND_TOGGLE_TRANSFER}}}},
    {{"k", "Fast or textbook kernels"}, {{XK_k, {.id = COMMAND_TOGGLE_KERNEL}}}},
    {{"[ ]", "Textbook block shape"},
     {{XK_bracketleft, {.id = COMMAND_STEP_BLOCK, .number = -1}},
      {XK_bracketright, {.id = COMMAND_STEP_BLOCK, .number = 1}}}},
    {{"i", "Rates and timings"}, {{XK_i, {.id = COMMAND_TOGGLE_RATES}}}},
    {{"h", "Help"}, {{XK_h, {.id = COMMAND_TOGGLE_HELP}}}},
};

enum { GROUP_COUNT = sizeof groups / sizeof *groups };

const struct key_help *key_help_at(int index)
{
    return index >= 0 && index < GROUP_COUNT ? &groups[index].help : NULL;
}

static const struct command *command_for(unsigned long key)
{
    for (int i = 0; i < GROUP_COUNT; i++)
        for (const struct binding *binding = groups[i].bindings; binding->key; binding++)
            if (binding->key == key)
                return &binding->command;
    return NULL;
}

bool key_is_bound(unsigned long key)
{
    return command_for(key) != NULL;
}

struct reply key_run(struct run_state *state, unsigned long key, bool is_repeat)
{
    const struct command *command = command_for(key);
    if (!command || (is_repeat && command->id != COMMAND_STEP_STRENGTH))
        return (struct reply){.effect = EFFECT_NONE};

    /* A held key that reaches the end of a range would say so thirty times a second. */
    struct reply reply = command_run(state, *command);
    return is_repeat && reply.effect == EFFECT_REFUSED ? (struct reply){.effect = EFFECT_NONE}
                                                       : reply;
}
