/* The kinds of value that options take. `option` is a long name, for the message that each
 * function prints before it returns false.
 */
#ifndef APP_OPTIONS_VALUES_H
#define APP_OPTIONS_VALUES_H

#include "base/status.h"
#include "camsieve.h"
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

/* A chain, or a preset's name. The caller releases *chain. It reads the files that stages name. */
enum status parse_chain(const char *option, const char *text, camsieve_chain **chain);

#endif
