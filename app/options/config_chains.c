/* The chains in config.ini: the user's presets, and the default filter. */
#include "options/config.h"
#include "options/config_paths.h"
#include "options/values.h"

#include <string.h>

enum status config_expand_chain(struct config *config, struct config_entry *entry,
                                const camsieve_preset *definition)
{
    struct chain_origin origin = config_chain_origin(config->file.path, definition);
    struct held_message held;
    char *filters;
    message_hold(&held);
    enum status status = config_relay(config, entry, &held,
                                      expand_chain(entry->key, entry->value, origin, &filters));
    return status == STATUS_OK ? config_replace_value(config, entry, filters) : status;
}

enum status config_load_chain(const struct config *config, const struct config_entry *entry,
                              camsieve_chain **chain)
{
    struct held_message held;
    message_hold(&held);
    return config_relay(config, entry, &held, load_chain(entry->key, entry->value, chain));
}

enum status config_check_chain_files(const struct config *config, const struct config_entry *entry)
{
    struct held_message held;
    message_hold(&held);
    return config_relay(config, entry, &held, check_chain_files(entry->key, entry->value));
}

enum status config_add_preset(struct config *config, struct config_entry *entry)
{
    if (strpbrk(entry->key, ",\\"))
        return config_refuse(&config->file, entry->line,
                             "'%s' has a comma or a backslash; call the preset something else",
                             entry->key);
    config->presets[config->preset_count] = (camsieve_preset){entry->key, NULL, "From config.ini"};
    config->definitions[config->preset_count++] =
        (struct preset_definition){.entry = entry, .rest = entry->value, .user = -1};
    return STATUS_OK;
}

static enum status refuse_circle(const struct config *config, int user, int used)
{
    const struct config_entry *entry = config->definitions[user].entry;
    const struct config_entry *other = config->definitions[used].entry;
    return config_refuse(&config->file, entry->line,
                         "%s: it uses the preset '%s' of line %d, which leads back to '%s'; write "
                         "filters in one of the two, with = after one that a preset hides",
                         entry->key, other->key, other->line, entry->key);
}

/* Depth first, so that each preset is expanded once, after those that it uses. Until then its chain
 * is NULL. */
static enum status expand_from(struct config *config, int first)
{
    for (int at = first; at >= 0;) {
        camsieve_preset *preset = &config->presets[at];
        struct preset_definition *definition = &config->definitions[at];
        definition->is_begun = true;
        const camsieve_preset *used = typed_chain_next_preset(&definition->rest, preset);
        if (!used) {
            enum status status = config_expand_chain(config, definition->entry, preset);
            if (status != STATUS_OK)
                return status;
            preset->chain = definition->entry->value;
            at = definition->user;
        } else if (!used->chain) {
            int next = (int)(used - config->presets);
            if (config->definitions[next].is_begun)
                return refuse_circle(config, at, next);
            config->definitions[next].user = at;
            at = next;
        }
    }
    return STATUS_OK;
}

enum status config_expand_presets(struct config *config)
{
    presets_set_own(config->presets, config->preset_count);
    enum status status = STATUS_OK;
    for (int i = 0; status == STATUS_OK && i < config->preset_count; i++)
        if (!config->presets[i].chain)
            status = expand_from(config, i);
    return status;
}

enum status config_check_preset_files(const struct config *config)
{
    enum status status = STATUS_OK;
    for (int i = 0; status == STATUS_OK && i < config->preset_count; i++)
        status = config_check_chain_files(config, config->definitions[i].entry);
    return status;
}
