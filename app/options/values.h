/* The kinds of value that options take. `option` is a long name, for the message that each
 * function prints before it returns false.
 */
#ifndef APP_OPTIONS_VALUES_H
#define APP_OPTIONS_VALUES_H

#include "base/status.h"
#include "camsieve.h"
#include "command/typed_chain.h"
#include "media/rate.h"

bool parse_integer(const char *option, const char *text, int64_t min, int64_t max, int64_t *value);

/* WxH, within the limits on a frame. */
bool parse_size(const char *option, const char *text, int *width, int *height);

/* WxH, within CUDA's limit on a block. */
bool parse_block(const char *option, const char *text, int *width, int *height);

/* 30, 29.97 or 30000/1001. */
bool parse_rate(const char *option, const char *text, struct rate *rate);

/* One of `choices`, such as "auto|cuda|cpu", in any letter case. *index counts from 0. */
bool parse_choice(const char *option, const char *text, const char *choices, int *index);

/* true, yes, on or 1; false, no, off or 0. */
bool parse_flag(const char *option, const char *text, bool *value);

/* A chain as it is typed: see typed_chain_expand(). */
enum status expand_chain(const char *option, const char *text, struct chain_origin origin,
                         char **filters);

/* Read the files of such expanded text. On success its chain replaces *chain, which may be NULL. */
enum status load_chain(const char *option, const char *filters, camsieve_chain **chain);

/* Read them only to see that they are sound. The person model is not among them: without it, the
 * stages that need it are passed over. */
enum status check_chain_files(const char *option, const char *filters);

#endif
