#include "options/run_kind.h"

#include "sink/registry/registry.h"

#include <string.h>
#include <sys/stat.h>

bool run_is_list(const struct options *options)
{
    return options->list_devices || options->list_filters || options->list_presets;
}

bool run_lacks_input(const struct options *options)
{
    return !options->source.input && !options->source.demo;
}

bool run_may_be_live(const struct options *options)
{
    const char *input = options->source.input;
    struct stat file;
    return !input || options->source.capture == CAPTURE_PIPEWIRE ||
           (strcmp(input, "-") != 0 && (stat(input, &file) != 0 || S_ISCHR(file.st_mode)));
}

bool run_names_windows(const struct options *options)
{
    return options->view_is_given || options->fullscreen_is_given || options->panel_is_given;
}

int run_virtual_cameras(const struct options *options)
{
    int count = 0;
    for (int i = 0; i < options->output_count; i++)
        count += sink_driver_for(options->outputs[i])->is_device;
    return count;
}
