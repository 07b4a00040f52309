/* config.ini: defaults for the options, controls for each camera, and the user's presets.
 * docs/settings.md describes the format. */
#ifndef APP_OPTIONS_CONFIG_H
#define APP_OPTIONS_CONFIG_H

#include "command/presets.h"
#include "options/config_file.h"
#include "options/options.h"

enum { CONFIG_VERSION = 1 };

/* A preset's line, and how far config_expand_presets() has come with it. */
struct preset_definition {
    struct config_entry *entry;
    const char *rest; /* of its text */
    bool is_begun;
    int user; /* the preset that waits for this one, or -1 */
};

/* Start with it zeroed. Options and presets point into it, so it must outlive their use. */
struct config {
    struct config_file file;
    camsieve_preset *presets;
    struct preset_definition *definitions; /* one for each of those */
    int preset_count;
    bool uses_default_controls; /* no --control has replaced them */
};

/* Read the file, if it exists, and add its presets to the built-in ones. `path` must outlive the
 * config. A failure comes after a message. Call config_free() in either case. */
enum status config_load(struct config *config, const char *path);
void config_free(struct config *config);

/* The default of --model-dir, or NULL. Chains need it before the other defaults are applied. A
 * failure comes after a message. */
enum status config_model_dir(struct config *config, const char **folder);

/* Apply the default of --resume, whose state comes before the other defaults. A failure comes after
 * a message. */
enum status config_apply_resume(struct config *config, struct options *options);

/* Fill in what the command line has left open. Every default is checked, even one that is not
 * used, but a chain's files are read only if it is. A failure comes after a message. */
enum status config_apply_defaults(struct config *config, struct options *options);

/* Read the files of every preset, which config_load() does not. A failure comes after a message. */
enum status config_check_preset_files(const struct config *config);

/* Put up to `room` NAME=VALUE strings for this camera in `controls`, in the file's order, and
 * return their number. Any thread may call it. `user` is the config. */
int config_camera_controls(const void *user, const char *name, const char *serial, const char *path,
                           const char *controls[], int room);

/* ---- Among the config*.c files ---- */

/* Presets may use each other in any order, so all are added before any is expanded. */
enum status config_add_preset(struct config *config, struct config_entry *entry);
enum status config_expand_presets(struct config *config);

/* Replace the entry's value, a chain as it is typed, by its filters. No file is read. `definition`
 * is the preset that it defines, or NULL. */
enum status config_expand_chain(struct config *config, struct config_entry *entry,
                                const camsieve_preset *definition);

/* Then read its files, as load_chain() and check_chain_files() do. */
enum status config_load_chain(const struct config *config, const struct config_entry *entry,
                              camsieve_chain **chain);
enum status config_check_chain_files(const struct config *config, const struct config_entry *entry);

bool config_is_default(const struct config_entry *entry);

/* Give the entry a new value from the heap. It fails, after a message, if that is NULL. */
enum status config_replace_value(struct config *config, struct config_entry *entry, char *value);

/* Release the held messages of an option's parser. If `status` is a failure, say the last of them
 * as a fault of the entry's line. Returns `status`. */
enum status config_relay(const struct config *config, const struct config_entry *entry,
                         const struct held_message *held, enum status status);

#endif
