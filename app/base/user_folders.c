#include "base/user_folders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool xdg_path(const char *variable, const char *usual, const char *name, char path[PATH_MAX])
{
    const char *folder = getenv(variable), *home = getenv("HOME");
    if (folder && *folder == '/')
        return snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX;
    return home && *home && snprintf(path, PATH_MAX, "%s/%s/%s", home, usual, name) < PATH_MAX;
}

bool user_config_path(const char *name, char path[PATH_MAX])
{
    return xdg_path("XDG_CONFIG_HOME", ".config", name, path);
}

bool user_state_path(const char *name, char path[PATH_MAX])
{
    return xdg_path("XDG_STATE_HOME", ".local/state", name, path);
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

/* xdg-user-dir mangles runs of spaces and GLib keeps backslashes, so the one line is read here. */
void user_pictures_folder(char path[PATH_MAX])
{
    const char *home = getenv("HOME");
    if (!home || !*home)
        home = ".";
    snprintf(path, PATH_MAX, "%s/Pictures", home);

    char list[PATH_MAX];
    FILE *file = user_config_path("user-dirs.dirs", list) ? fopen(list, "re") : NULL;
    if (!file)
        return;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file))
        read_line(line, home, path);
    fclose(file);
}
