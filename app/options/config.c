#include "options/config.h"

#include "base/node.h"
#include "base/suggest.h"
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

enum status config_replace_value(struct config *config, struct config_entry *entry, char *value)
{
    if (!value)
        return config_lack_memory(&config->file, entry->line);
    free(entry->value);
    entry->value = value;
    return STATUS_OK;
}

enum status config_relay(const struct config *config, const struct config_entry *entry,
                         const struct held_message *held, enum status status)
{
    message_release(held);
    if (status != STATUS_OK)
        config_refuse(&config->file, entry->line, "%s", held->text + strspn(held->text, "-"));
    return status;
}

static enum status check_version(const struct config *config, const struct config_entry *entry)
{
    struct held_message held;
    int64_t version;
    message_hold(&held);
    enum status status = usage_unless(parse_integer("version", entry->value, 1, INT_MAX, &version));
    if (config_relay(config, entry, &held, status) != STATUS_OK || version <= CONFIG_VERSION)
        return status;
    return config_refuse(&config->file, entry->line,
                         "the file is in format version %s, and this camsieve reads version %d; "
                         "use a newer camsieve, or --no-config",
                         entry->value, CONFIG_VERSION);
}

static enum status check_section(const struct config *config, const struct config_entry *entry)
{
    if (in_defaults(entry) || in_presets(entry) || camera_of(entry))
        return STATUS_OK;
    struct suggestion nearest = {.typed = entry->section};
    suggestion_offer(&nearest, "defaults");
    suggestion_offer(&nearest, "presets");
    suggestion_offer(&nearest, CAMERA " NAME");
    const char *meant = strcasestr(entry->section, CAMERA) ? CAMERA " NAME" : nearest.name;
    if (*meant)
        return config_refuse(&config->file, entry->line, "unknown section [%s]; did you mean [%s]?",
                             entry->section, meant);
    return config_refuse(&config->file, entry->line,
                         "unknown section [%s]; there are [defaults], [presets] and [camera NAME]",
                         entry->section);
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

static enum status check_setting(const struct config *config, struct config_entry *entry)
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
    return STATUS_OK;
}

/* ---- Cameras ---- */

/* Its value becomes NAME=VALUE, as --control takes it. */
static enum status add_control(struct config *config, struct config_entry *entry)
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
enum match { MATCH_NONE, MATCH_ANY, MATCH_NAME, MATCH_PATH, MATCH_SERIAL };

struct camera_names {
    bool takes_defaults;
    const char *name, *serial, *path;
};

static bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && is_same_node(&first, &second);
}

static enum match match_of(const struct config_entry *entry, const struct camera_names *camera)
{
    if (config_is_default(entry))
        return camera->takes_defaults && strcmp(entry->key, "control") == 0 ? MATCH_ANY
                                                                            : MATCH_NONE;
    const char *which = entry->key ? camera_of(entry) : NULL;
    if (!which)
        return MATCH_NONE;
    if (strcasecmp(which, camera->serial) == 0)
        return MATCH_SERIAL;
    if (*which == '/' && is_same_file(which, camera->path))
        return MATCH_PATH;
    return strcasecmp(which, camera->name) == 0 ? MATCH_NAME : MATCH_NONE;
}

static bool is_overruled(const struct config *config, const struct config_entry *entry,
                         const struct camera_names *camera)
{
    enum match match = match_of(entry, camera);
    for (int i = 0; i < config->file.count; i++) {
        const struct config_entry *other = &config->file.entries[i];
        if (!other->key || !is_same_control(other, entry))
            continue;
        enum match other_match = match_of(other, camera);
        bool is_repeat = other_match == match && other < entry; /* two paths lead to one camera */
        if (is_repeat)
            message("%s:%d: %s is already set for this camera on line %d, which counts",
                    config->file.path, entry->line, entry->key, other->line);
        if (is_repeat || other_match > match)
            return true;
    }
    return false;
}

int config_camera_controls(const void *user, const char *name, const char *serial, const char *path,
                           const char *controls[], int room)
{
    const struct config *config = user;
    const struct camera_names camera = {config->uses_default_controls, name, serial, path};
    int count = 0;
    for (int i = 0; i < config->file.count; i++) {
        const struct config_entry *entry = &config->file.entries[i];
        if (match_of(entry, &camera) == MATCH_NONE || is_overruled(config, entry, &camera))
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

static enum status take_entry(struct config *config, struct config_entry *entry)
{
    if (!entry->key)
        return check_section(config, entry);
    enum status status = check_setting(config, entry);
    if (status != STATUS_OK || in_defaults(entry))
        return status;
    return in_presets(entry) ? config_add_preset(config, entry) : add_control(config, entry);
}

enum status config_load(struct config *config, const char *path)
{
    struct config_file *file = &config->file;
    enum status status = config_file_read(file, path);
    /* The version comes first: whatever else seems wrong may be right in a newer format. */
    for (int i = 0; status == STATUS_OK && i < file->count; i++)
        if (is_version(&file->entries[i]))
            status = check_version(config, &file->entries[i]);
    if (status != STATUS_OK)
        return status;
    config->presets = calloc((size_t)file->count + 1, sizeof *config->presets);
    config->definitions = calloc((size_t)file->count + 1, sizeof *config->definitions);
    if (!config->presets || !config->definitions)
        return config_lack_memory(file, 1);
    for (int i = 0; status == STATUS_OK && i < file->count; i++)
        status = take_entry(config, &file->entries[i]);
    return status == STATUS_OK ? config_expand_presets(config) : status;
}

void config_free(struct config *config)
{
    presets_set_own(NULL, 0);
    free(config->presets);
    free(config->definitions);
    config_file_free(&config->file);
    *config = (struct config){0};
}
