#include "command/presets.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const struct preset presets[] = {
    {"edges", "grey,box=3,sobel", "Edges, lightly smoothed"},
    {"studio", "gamma=1.15,contrast=1.08,saturation=1.1,temperature=8,smooth=24",
     "For calls: brighter, with calmer skin"},
    {"golden", "saturation=1.15,gamma=1.08,vignette=45,temperature=35", "Warm evening light"},
    {"noir", "grey,vignette=70,contrast=1.35", "Black and white film"},
    {"comic", "cartoon=4", "Paint and ink"},
    {"pencil", "sketch=6", "A drawing"},
    {"glow", "neon=5", "Neon outlines"},
    {"thermal", "grey,gauss=1.5,colormap=thermal", "As a thermal camera would look"},
    {"privacy", "mosaic=12", "Present, but not recognisable"},
};

enum { BUILT_IN_COUNT = sizeof presets / sizeof *presets };

static const struct preset *own_presets;
static int own_count;

void presets_set_own(const struct preset *list, int count)
{
    own_presets = list;
    own_count = count;
}

int preset_count(void)
{
    return BUILT_IN_COUNT + own_count;
}

const struct preset *preset_at(int index)
{
    if (index < 0 || index >= preset_count())
        return NULL;
    return index < BUILT_IN_COUNT ? &presets[index] : &own_presets[index - BUILT_IN_COUNT];
}

const struct preset *preset_find(const char *name)
{
    return preset_find_other(name, strlen(name), NULL);
}

const struct preset *preset_find_other(const char *name, size_t length, const struct preset *except)
{
    for (; length > 0 && isspace((unsigned char)*name); length--)
        name++;
    while (length > 0 && isspace((unsigned char)name[length - 1]))
        length--;

    for (int i = preset_count() - 1; i >= 0; i--) {
        const struct preset *preset = preset_at(i);
        if (preset != except && strncasecmp(preset->name, name, length) == 0 &&
            !preset->name[length])
            return preset;
    }
    return NULL;
}
