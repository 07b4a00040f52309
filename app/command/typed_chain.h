/* Chains as the user types them, in which a stage may be a preset. The engine does not know the
 * user's presets, so it is given filters only.
 *
 * A bare name is a preset if there is one, and else a filter. A name with `=` is always a filter,
 * so `mirror=` reaches the filter that a user's preset `mirror` hides.
 */
#ifndef APP_COMMAND_TYPED_CHAIN_H
#define APP_COMMAND_TYPED_CHAIN_H

#include "base/status.h"
#include "camsieve_private.h"
#include "command/presets.h"

/* Where the text stands. All zeros for the command line. */
struct chain_origin {
    const camsieve_preset *definition; /* of this preset, whose name keeps its built-in meaning */
    camsieve_file_locator locate;      /* as for camsieve_chain_relocate() */
    const void *user;
};

/* Make *filters, for free(): canonical text with the presets written out. No file is read. A
 * failure comes after a message that does not say where the text stands, and leaves *filters NULL.
 */
enum status typed_chain_expand(const char *text, struct chain_origin origin, char **filters);

/* The next preset that the text at *rest uses, or NULL. It moves *rest past that stage. */
const camsieve_preset *typed_chain_next_preset(const char **rest,
                                               const camsieve_preset *definition);

/* What the user must type to get these filters, which are canonical text. It differs only where a
 * preset hides one of them. For free(); NULL if out of memory. */
char *typed_chain_from_filters(const char *filters);

/* Canonical text without the stages of some filters. For free(); NULL
 * if out of memory. */
char *typed_chain_without(const char *filters, bool (*is_left_out)(const char *name));

#endif
