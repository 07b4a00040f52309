#include "chain/presets.h"

#include <strings.h>

/* The program's keys 1 to 9 choose these in order, so a new one goes at the end. */
static const camsieve_preset presets[] = {
    {"edges", "grey,box=3,sobel", "Edges, lightly smoothed"},
    {"studio", "brightness=-8,gamma=1.2,saturation=1.12,temperature=6,smooth=24",
     "For calls: brighter, with calmer skin"},
    {"golden", "saturation=1.15,gamma=1.08,vignette=45,temperature=35", "Warm evening light"},
    {"noir", "grey,vignette=70,contrast=1.35", "Black and white film"},
    {"comic", "cartoon=4", "Paint and ink"},
    {"pencil", "sketch=6", "A drawing"},
    {"glow", "neon=5", "Neon outlines"},
    {"thermal", "grey,gauss=1.5,colormap=thermal", "As a thermal camera would look"},
    {"privacy", "mosaic=12", "Present, but not recognisable"},
    {"call", "denoise=50,autolight=50,portrait=50",
     "For calls: clean, well lit, and the room blurred"},
};

enum { PRESET_COUNT = sizeof presets / sizeof *presets };

const camsieve_preset *camsieve_preset_at(int index)
{
    return index >= 0 && index < PRESET_COUNT ? &presets[index] : NULL;
}

const camsieve_preset *preset_named(const char *name)
{
    for (int i = 0; i < PRESET_COUNT; i++)
        if (strcasecmp(name, presets[i].name) == 0)
            return &presets[i];
    return NULL;
}
