#include "ui/keys/keys.h"

#include <X11/Xlib.h>
#include <X11/keysym.h>
#include <string.h>

enum { MAX_KEYS_IN_GROUP = 10 };

struct binding {
    unsigned long key;
    const char *command;
};

/* clang-format off */
#define DIGIT(n) {XK_##n, "preset " #n}
/* clang-format on */

/* The keys of a group share a line of the help. A key of 0 ends it. */
static const struct key_group {
    const char *keys;
    const char *action; /* NULL for the command's own help */
    bool repeats;       /* while it is held */
    struct binding bindings[MAX_KEYS_IN_GROUP + 1];
} groups[] = {
    {"g b s m", "Grey, box, Sobel, mirror",
     .bindings = {{XK_g, "toggle stage grey"},
                  {XK_b, "toggle stage box"},
                  {XK_s, "toggle stage sobel"},
                  {XK_m, "toggle stage mirror"}}},
    {"o a l", "Portrait, follow, low light",
     .bindings = {{XK_o, "toggle stage portrait"},
                  {XK_a, "toggle stage follow"},
                  {XK_l, "toggle stage denoise,autolight"}}},
    {"0, 1-9", .bindings = {DIGIT(0), DIGIT(1), DIGIT(2), DIGIT(3), DIGIT(4), DIGIT(5), DIGIT(6),
                            DIGIT(7), DIGIT(8), DIGIT(9)}},
    {"Left Right", .bindings = {{XK_Left, "step look -1"}, {XK_Right, "step look 1"}}},
    {"Up Down", .repeats = true,
     .bindings = {{XK_Up, "step strength 1"}, {XK_Down, "step strength -1"}}},
    {"Space", .bindings = {{XK_space, "toggle paused"}}},
    {"x", .bindings = {{XK_x, "toggle black"}}},
    {"p", .bindings = {{XK_p, "snapshot"}}},
    {"r", .bindings = {{XK_r, "toggle recording"}}},
    {"n", .bindings = {{XK_n, "next camera"}}},
    {"q", .bindings = {{XK_q, "quit"}}},
    {"v", .bindings = {{XK_v, "toggle view"}}},
    {"f", .bindings = {{XK_f, "toggle fullscreen"}}},
    {"c", .bindings = {{XK_c, "toggle backend"}}},
    {"z", .bindings = {{XK_z, "toggle transfer"}}},
    {"k", .bindings = {{XK_k, "toggle kernel"}}},
    {"[ ]", .bindings = {{XK_bracketleft, "step block -1"}, {XK_bracketright, "step block 1"}}},
    {"i", .bindings = {{XK_i, "toggle rates"}}},
    {"h", .bindings = {{XK_h, "toggle help"}}},
    {"Esc", .bindings = {{XK_Escape, "back"}}},
};

enum { GROUP_COUNT = sizeof groups / sizeof *groups };

int key_help_count(void)
{
    return GROUP_COUNT;
}

struct key_help key_help_at(int index)
{
    const struct key_group *group = &groups[index];
    struct key_help help = {group->keys, group->action};
    struct command command;
    if (!help.action)
        help.action =
            command_parse(group->bindings[0].command, &command) ? command_help(&command) : "";
    return help;
}

bool key_command(unsigned long key, bool is_repeat, struct command *command)
{
    for (const struct key_group *group = groups; group < groups + GROUP_COUNT; group++)
        for (const struct binding *binding = group->bindings; binding->key; binding++)
            if (binding->key == key)
                return (group->repeats || !is_repeat) && command_parse(binding->command, command);
    return false;
}

static const char *key_name(unsigned long key)
{
    switch (key) {
    case XK_space:
        return "Space";
    case XK_Escape:
        return "Esc";
    case XK_bracketleft:
        return "[";
    case XK_bracketright:
        return "]";
    default:
        return XKeysymToString(key);
    }
}

const char *key_name_for(const char *command)
{
    for (const struct key_group *group = groups; group < groups + GROUP_COUNT; group++)
        for (const struct binding *binding = group->bindings; binding->key; binding++)
            if (strcmp(binding->command, command) == 0)
                return key_name(binding->key);
    return NULL;
}

bool key_is_bound(unsigned long key)
{
    struct command command;
    return key_command(key, false, &command);
}
