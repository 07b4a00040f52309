#include "presets.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const struct preset presets[] = {
    {"edges", "grey,box=3,sobel", "Edges, lightly smoothed"},
    {"outline", "grey,box=7,sobel", "The main outlines alone"},
    {"detail", "grey,sobel", "Every edge, noise included"},
    {"mono", "grey", "Black and white"},
    {"frosted", "box=41", "As through frosted glass"},
    {"selfie", "mirror", "As in a mirror"},
};

int preset_count(void)
{
    return (int)(sizeof presets / sizeof *presets);
}

const struct preset *preset_at(int index)
{
    return index >= 0 && index < preset_count() ? &presets[index] : NULL;
}

const struct preset *preset_find(const char *name)
{
    while (isspace((unsigned char)*name))
        name++;
    size_t length = strlen(name);
    while (length > 0 && isspace((unsigned char)name[length - 1]))
        length--;

    for (int i = 0; i < preset_count(); i++)
        if (strlen(presets[i].name) == length && strncasecmp(presets[i].name, name, length) == 0)
            return &presets[i];
    return NULL;
}
