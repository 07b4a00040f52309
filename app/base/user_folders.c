/* xdg-user-dir mangles runs of spaces and GLib keeps backslashes, so the one line is read here. */
#include "base/user_folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_user_dirs(const char *home)
{
    const char *config = getenv("XDG_CONFIG_HOME");
    char path[PATH_MAX];
    if (config && *config)
        snprintf(path, sizeof path, "%s/user-dirs.dirs", config);
    else
        snprintf(path, sizeof path, "%s/.config/user-dirs.dirs", home);
    return fopen(path, "re");
}

/* Cut the text at its closing quote, and take out the shell's backslashes. */
static void unquote(char *text)
{
    char *end = text;
    for (; *text && !strchr("\"\r\n", *text); text++) {
        if (*text == '\\' && text[1] && strchr("\\\"$`", text[1]))
            text++;
        *end++ = *text;
    }
    *end = '\0';
}

/* The format allows XDG_PICTURES_DIR="$HOME/..." and XDG_PICTURES_DIR="/...". */
static void read_line(char *line, const char *home, char path[PATH_MAX])
{
    int start = 0;
    if (sscanf(line, " XDG_PICTURES_DIR = \"%n", &start) != 0 || start == 0)
        return;
    char *value = line + start;
    size_t home_length = strncmp(value, "$HOME", strlen("$HOME")) == 0 ? strlen("$HOME") : 0;
    value += home_length;
    unquote(value);
    if (*value == '/' || (home_length && !*value))
        snprintf(path, PATH_MAX, "%s%s", home_length ? home : "", value);
}

void user_pictures_folder(char path[PATH_MAX])
{
    const char *home = getenv("HOME");
    if (!home || !*home)
        home = ".";
    snprintf(path, PATH_MAX, "%s/Pictures", home);

    FILE *file = open_user_dirs(home);
    if (!file)
        return;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file))
        read_line(line, home, path);
    fclose(file);
}
