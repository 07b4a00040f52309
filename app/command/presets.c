#include "command/presets.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const camsieve_preset *own_presets;
static int own_count;

void presets_set_own(const camsieve_preset *list, int count)
{
    own_presets = list;
    own_count = count;
}

static int built_in_count(void)
{
    int count = 0;
    while (camsieve_preset_at(count))
        count++;
    return count;
}

int preset_count(void)
{
    return built_in_count() + own_count;
}

const camsieve_preset *preset_at(int index)
{
    if (index < 0 || index >= preset_count())
        return NULL;
    const camsieve_preset *built_in = camsieve_preset_at(index);
    return built_in ? built_in : &own_presets[index - built_in_count()];
}

const camsieve_preset *preset_find(const char *name)
{
    return preset_find_other(name, strlen(name), NULL);
}

const camsieve_preset *preset_find_other(const char *name, size_t length,
                                         const camsieve_preset *except)
{
    for (; length > 0 && isspace((unsigned char)*name); length--)
        name++;
    while (length > 0 && isspace((unsigned char)name[length - 1]))
        length--;

    for (int i = preset_count() - 1; i >= 0; i--) {
        const camsieve_preset *preset = preset_at(i);
        if (preset != except && strncasecmp(preset->name, name, length) == 0 &&
            !preset->name[length])
            return preset;
    }
    return NULL;
}
