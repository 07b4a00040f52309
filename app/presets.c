#include "presets.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const struct preset presets[] = {
    {"edges", "grey,box=3,sobel", "Edges, lightly smoothed"},
    {"studio", "gamma=1.15,contrast=1.08,saturation=1.1,temperature=8,smooth=24",
     "For calls: brighter, with calmer skin"},
    {"golden", "saturation=1.15,gamma=1.08,vignette=45,temperature=35", "Warm evening light"},
    {"noir", "grey,vignette=70,contrast=1.35", "Black and white film"},
    {"comic", "cartoon", "Paint and ink"},
    {"pencil", "sketch", "A drawing"},
    {"glow", "neon=5", "Neon outlines"},
    {"thermal", "grey,gauss=1.5,colormap=thermal", "As a thermal camera would look"},
    {"privacy", "pixelate=24", "Present, but not recognisable"},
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
