#include "cli/help.h"

#include "command/presets.h"
#include "options/options.h"
#include "ui/keys/keys.h"

#include <stdio.h>
#include <string.h>

static const char introduction[] =
    "Usage: camsieve [OPTION]... [INPUT]\n"
    "Filter a camera or a video in real time, on CUDA or on the CPU.\n"
    "\n"
    "INPUT is a camera (0, /dev/video2), a video file, a picture, or - for Y4M on\n"
    "standard input. Without it: the first camera, or the demo if there is none.\n";

static const char settings[] =
    "~/.config/camsieve/config.ini holds defaults, camera controls and your presets.\n"
    "Put no- before an option's name, as in --no-loop, to set its default aside.\n";

static const char examples[] =
    "Examples:\n"
    "  camsieve                                 the camera, in four live windows\n"
    "  camsieve -f call -o virtual              feed video calls, the room blurred\n"
    "  camsieve -f mirror,box=9 -o take.mp4     watch and record\n"
    "  camsieve clip.mov -f sobel -o edges.mkv  convert a file at full speed\n"
    "\n"
    "Exit status: 0 done, 1 failed while running, 2 wrong usage.\n";

void help_describe(int used, const char *text)
{
    if (used > HELP_COLUMN - 2) {
        putchar('\n');
        used = 0;
    }
    enum { ROOM = LINE_COLUMNS - HELP_COLUMN };
    for (const char *space; strlen(text) > ROOM && (space = memrchr(text, ' ', ROOM + 1));) {
        printf("%*s%.*s\n", HELP_COLUMN - used, "", (int)(space - text), text);
        text = space + 1;
        used = 0;
    }
    printf("%*s%s\n", HELP_COLUMN - used, "", text);
}

static void print_option(const struct option_info *option)
{
    int used = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    used += printf("--%s", option->name);
    if (option->argument)
        used += printf(" %s", option->argument);
    help_describe(used, option->help);
}

/* Completion takes the names from here, because --list-presets reads every preset's files. */
static void print_preset_names(void)
{
    int used = 0;
    const camsieve_preset *preset;
    for (int i = 0; (preset = preset_at(i)); i++) {
        if (preset_find(preset->name) != preset)
            continue;
        if (used > 0)
            used += printf(",");
        if (used == 0 || used + (int)strlen(preset->name) + 2 > LINE_COLUMNS)
            used = printf("\n ") - 1;
        used += printf(" %s", preset->name);
    }
}

void help_print(void)
{
    printf("%s\nOptions:\n", introduction);
    for (int i = 0; option_at(i); i++)
        print_option(option_at(i));
    printf("\nPresets:");
    print_preset_names();
    printf("\n\n%s\nKeys:\n", settings);
    for (int i = 0; i < key_help_count(); i++)
        help_describe(printf("  %s", key_help_at(i).keys), key_help_at(i).action);
    printf("\n%s", examples);
}
