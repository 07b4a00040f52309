#include "options/config.h"

#include "base/shortage.h"
#include "base/suggest.h"
#include "options/config_paths.h"
#include "options/values.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define CAMERA "camera"

/* ---- Sections and keys ---- */

static bool in_defaults(const struct config_entry *entry)
{
    return !*entry->section || strcasecmp(entry->section, "defaults") == 0;
}

static bool in_presets(const struct config_entry *entry)
{
    return strcasecmp(entry->section, "presets") == 0;
}

/* The WHICH of [camera WHICH], or NULL in any other section. */
static const char *camera_of(const struct config_entry *entry)
{
    if (strncasecmp(entry->section, CAMERA, strlen(CAMERA)) != 0)
        return NULL;
    const char *rest = entry->section + strlen(CAMERA);
    return isblank((unsigned char)*rest) ? rest + strspn(rest, " \t") : NULL;
}

static bool is_version(const struct config_entry *entry)
{
    return entry->key && in_defaults(entry) && strcasecmp(entry->key, "version") == 0;
}

bool config_is_default(const struct config_entry *entry)
{
    return entry->key && in_defaults(entry) && !is_version(entry);
}

bool config_replace_value(struct config *config, struct config_entry *entry, char *value)
{
    if (!value)
        return config_refuse(&config->file, entry->line, "%s", shortage_note());
    free(entry->value);
    entry->value = value;
    return true;
}

bool config_refuse_as(const struct config *config, const struct config_entry *entry,
                      const struct held_message *held)
{
    return config_refuse(&config->file, entry->line, "%s", held->text + strspn(held->text, "-"));
}

static bool check_version(const struct config *config, const struct config_entry *entry)
{
    struct held_message held;
    int64_t version;
    message_hold(&held);
    bool is_number = parse_integer("version", entry->value, 1, INT_MAX, &version);
    message_release(&held);
    if (!is_number)
        return config_refuse_as(config, entry, &held);
    return version <= CONFIG_VERSION ||
           config_refuse(&config->file, entry->line,
                         "the file is in format version %s, and this camsieve reads version %d; "
                         "use a newer camsieve, or --no-config",
                         entry->value, CONFIG_VERSION);
}

static bool check_section(const struct config *config, const struct config_entry *entry)
{
    if (in_defaults(entry) || in_presets(entry) || camera_of(entry))
        return true;
    struct suggestion nearest = {.typed = entry->section};
    suggestion_offer(&nearest, "defaults");
    suggestion_offer(&nearest, "presets");
    suggestion_offer(&nearest, CAMERA " NAME");
    return config_refuse(&config->file, entry->line, "unknown section [%s]; did you mean [%s]?",
                         entry->section,
                         strcasestr(entry->section, CAMERA) ? CAMERA " NAME" : nearest.name);
}

/* Spell an option as its table does, so that Save_Dir and --save-dir are both save-dir, and a
 * control in lower case. */
static void normalise_key(struct config_entry *entry)
{
    if (in_presets(entry))
        return;
    bool is_option = in_defaults(entry);
    if (is_option && strncmp(entry->key, "--", 2) == 0)
        entry->key += 2;
    for (char *at = entry->key; *at; at++)
        *at = (char)(is_option && *at == '_' ? '-' : tolower((unsigned char)*at));
}

/* Both values are NAME=VALUE. */
static bool is_same_control(const struct config_entry *a, const struct config_entry *b)
{
    return strncasecmp(a->value, b->value, strcspn(a->value, "=") + 1) == 0;
}

static bool is_same_setting(const struct config_entry *a, const struct config_entry *b)
{
    if (!a->key || strcasecmp(a->key, b->key) != 0)
        return false;
    if (camera_of(a) && camera_of(b))
        return strcasecmp(camera_of(a), camera_of(b)) == 0;
    if (!in_defaults(a) || !in_defaults(b))
        return in_presets(a) && in_presets(b);
    if (strcmp(a->key, "control") == 0)
        return is_same_control(a, b);
    return strcmp(a->key, "output") != 0 || strcmp(a->value, b->value) == 0;
}

static bool check_setting(const struct config *config, struct config_entry *entry)
{
    normalise_key(entry);
    if (!*entry->value)
        return config_refuse(&config->file, entry->line,
                             "%s has no value; give it one, or remove the line", entry->key);
    for (const struct config_entry *other = config->file.entries; other < entry; other++)
        if (is_same_setting(other, entry))
            return config_refuse(&config->file, entry->line,
                                 "%s is already set on line %d; remove one of the two", entry->key,
                                 other->line);
    return true;
}

/* ---- Presets ---- */

/* NULL, or why -f could not tell the name from something else. */
static const char *preset_name_problem(const char *name)
{
    bool is_filter = strcasecmp(name, "none") == 0 || strcasecmp(name, "gray") == 0;
    for (int i = 0; camsieve_filter_at(i); i++)
        is_filter = is_filter || strcasecmp(name, camsieve_filter_at(i)->name) == 0;
    if (is_filter)
        return "is a filter's name";
    if (preset_find(name))
        return "is a built-in preset's name";
    return strpbrk(name, ",\\") ? "has a comma or a backslash" : NULL;
}

static bool add_preset(struct config *config, struct config_entry *entry)
{
    const char *problem = preset_name_problem(entry->key);
    if (problem)
        return config_refuse(&config->file, entry->line, "'%s' %s; call the preset something else",
                             entry->key, problem);
    if (!preset_find(entry->value) &&
        !config_replace_value(config, entry, config_resolve_chain(config->file.path, entry->value)))
        return false;

    struct held_message held;
    camsieve_chain *chain;
    message_hold(&held);
    bool is_chain = parse_chain(entry->key, entry->value, &chain);
    message_release(&held);
    if (!is_chain)
        return config_refuse_as(config, entry, &held);
    char *canonical = strdup(camsieve_chain_text(chain));
    camsieve_chain_release(chain);
    if (!config_replace_value(config, entry, canonical))
        return false;
    config->presets[config->preset_count++] =
        (struct preset){entry->key, entry->value, "From config.ini"};
    presets_set_own(config->presets, config->preset_count);
    return true;
}

/* ---- Cameras ---- */

/* Its value becomes NAME=VALUE, as --control takes it. */
static bool add_control(struct config *config, struct config_entry *entry)
{
    for (int i = 0; option_at(i); i++)
        if (strcmp(entry->key, option_at(i)->name) == 0)
            return config_refuse(&config->file, entry->line,
                                 "%s is an option, which belongs under [defaults]; a camera's "
                                 "section takes the controls that --list-devices shows",
                                 entry->key);
    char *control;
    if (asprintf(&control, "%s=%s", entry->key, entry->value) < 0)
        control = NULL;
    return config_replace_value(config, entry, control);
}

/* Of two sections that fit a camera, the one that says more exactly which it is wins. */
enum fit { FITS_NOT, FITS_ANY, FITS_NAME, FITS_PATH, FITS_SERIAL };

struct identity {
    bool takes_defaults;
    const char *name, *serial, *path;
};

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static enum fit fit_of(const struct config_entry *entry, const struct identity *camera)
{
    if (config_is_default(entry))
        return camera->takes_defaults && strcmp(entry->key, "control") == 0 ? FITS_ANY : FITS_NOT;
    const char *which = entry->key ? camera_of(entry) : NULL;
    if (!which)
        return FITS_NOT;
    if (strcasecmp(which, camera->serial) == 0)
        return FITS_SERIAL;
    if (*which == '/' && is_same_file(which, camera->path))
        return FITS_PATH;
    return strcasecmp(which, camera->name) == 0 ? FITS_NAME : FITS_NOT;
}

static bool is_overruled(const struct config *config, const struct config_entry *entry,
                         const struct identity *camera)
{
    enum fit fit = fit_of(entry, camera);
    for (int i = 0; i < config->file.count; i++) {
        const struct config_entry *other = &config->file.entries[i];
        if (!other->key || !is_same_control(other, entry))
            continue;
        enum fit other_fit = fit_of(other, camera);
        bool is_repeat = other_fit == fit && other < entry; /* two paths lead to one camera */
        if (is_repeat)
            message("%s:%d: %s is already set for this camera on line %d, which counts",
                    config->file.path, entry->line, entry->key, other->line);
        if (is_repeat || other_fit > fit)
            return true;
    }
    return false;
}

int config_camera_controls(const void *user, const char *name, const char *serial, const char *path,
                           const char *controls[], int room)
{
    const struct config *config = user;
    const struct identity camera = {config->uses_default_controls, name, serial, path};
    int count = 0;
    for (int i = 0; i < config->file.count; i++) {
        const struct config_entry *entry = &config->file.entries[i];
        if (fit_of(entry, &camera) == FITS_NOT || is_overruled(config, entry, &camera))
            continue;
        if (count == room) {
            message("%s:%d: this and later controls are left out; the limit is %d for a camera",
                    config->file.path, entry->line, room);
            break;
        }
        controls[count++] = entry->value;
    }
    return count;
}

/* ---- The file ---- */

static bool take_entry(struct config *config, struct config_entry *entry)
{
    if (!entry->key)
        return check_section(config, entry);
    if (!check_setting(config, entry))
        return false;
    if (in_presets(entry))
        return add_preset(config, entry);
    return in_defaults(entry) || add_control(config, entry);
}

bool config_load(struct config *config, const char *path)
{
    struct config_file *file = &config->file;
    if (!config_file_read(file, path))
        return false;
    /* The version comes first: whatever else seems wrong may be right in a newer format. */
    for (int i = 0; i < file->count; i++)
        if (is_version(&file->entries[i]) && !check_version(config, &file->entries[i]))
            return false;
    config->presets = calloc((size_t)file->count + 1, sizeof *config->presets);
    if (!config->presets)
        return config_refuse(file, 1, "%s", shortage_note());
    for (int i = 0; i < file->count; i++)
        if (!take_entry(config, &file->entries[i]))
            return false;
    return true;
}

void config_free(struct config *config)
{
    presets_set_own(NULL, 0);
    free(config->presets);
    config_file_free(&config->file);
    *config = (struct config){0};
}
