#include "options/values.h"

#include "base/message.h"
#include "base/suggest.h"
#include "camsieve_private.h"
#include "command/chain_reader.h"

#include <ctype.h>
#include <inttypes.h>
#include <libavutil/rational.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIN_FPS 0.1
#define MAX_FPS 1000.0

/* Read a run of digits and step past it. A number too large for the type reads as INT64_MAX. */
static bool take_number(const char **text, int64_t *value)
{
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    *value = strtoll(*text, &end, 10);
    *text = end;
    return true;
}

static bool read_pair(const char *text, char separator, int64_t *first, int64_t *second)
{
    return take_number(&text, first) && tolower((unsigned char)*text++) == separator &&
           take_number(&text, second) && !*text && *first > 0 && *second > 0;
}

bool parse_integer(const char *option, const char *text, int64_t min, int64_t max, int64_t *value)
{
    const char *rest = text;
    if (take_number(&rest, value) && !*rest && *value >= min && *value <= max)
        return true;
    message("--%s: '%s' is not a whole number from %" PRId64 " to %" PRId64, option, text, min,
            max);
    return false;
}

bool parse_size(const char *option, const char *text, int *width, int *height)
{
    int64_t across, down;
    if (!read_pair(text, 'x', &across, &down)) {
        message("--%s: '%s' is not a size; give a width and a height, such as 1280x720", option,
                text);
        return false;
    }
    if (camsieve_check_size(across, down) != CAMSIEVE_OK) {
        message("--%s: %s", option, camsieve_last_error());
        return false;
    }
    *width = (int)across;
    *height = (int)down;
    return true;
}

bool parse_block(const char *option, const char *text, int *width, int *height)
{
    int64_t across, down;
    if (!read_pair(text, 'x', &across, &down) || across > CAMSIEVE_MAX_BLOCK_THREADS / down) {
        message("--%s: '%s' is not a block of 1 to %d threads; try 16x16 or 32x8", option, text,
                CAMSIEVE_MAX_BLOCK_THREADS);
        return false;
    }
    *width = (int)across;
    *height = (int)down;
    return true;
}

/* 0 for anything but a decimal number or a fraction. */
static double read_fraction(const char *text)
{
    int64_t numerator, denominator;
    if (read_pair(text, '/', &numerator, &denominator))
        return (double)numerator / (double)denominator;
    char *end;
    double value = strtod(text, &end);
    return *end || text[strspn(text, "0123456789.")] ? 0 : value;
}

bool parse_rate(const char *option, const char *text, struct rate *rate)
{
    double fps = read_fraction(text);
    if (fps < MIN_FPS || fps > MAX_FPS) {
        message("--%s: '%s' is not a rate from %g to %g; try 30, 29.97 or 30000/1001", option, text,
                MIN_FPS, MAX_FPS);
        return false;
    }
    AVRational fraction = av_d2q(fps, 1000000);
    *rate = (struct rate){fraction.num, fraction.den};
    return true;
}

bool parse_choice(const char *option, const char *text, const char *choices, int *index)
{
    struct suggestion nearest = {.typed = text};
    const char *next = choices;
    for (int i = 0; *next; i++) {
        char choice[sizeof nearest.name];
        int length = (int)strcspn(next, "|");
        snprintf(choice, sizeof choice, "%.*s", length, next);
        if (strcasecmp(text, choice) == 0) {
            *index = i;
            return true;
        }
        suggestion_offer(&nearest, choice);
        next += length + (next[length] == '|');
    }
    message("--%s: '%s' is not one of %s%s", option, text, choices,
            suggestion_question(&nearest, ""));
    return false;
}

bool parse_flag(const char *option, const char *text, bool *value)
{
    int choice;
    if (!parse_choice(option, text, "false|true|no|yes|off|on|0|1", &choice))
        return false;
    *value = choice % 2;
    return true;
}

enum status expand_chain(const char *option, const char *text, struct chain_origin origin,
                         char **filters)
{
    struct held_message held;
    message_hold(&held);
    enum status status = typed_chain_expand(text, origin, filters);
    message_release(&held);
    if (status != STATUS_OK)
        message("--%s: %s", option, held.text);
    return status;
}

enum status load_chain(const char *option, const char *filters, camsieve_chain **chain)
{
    camsieve_chain *loaded;
    camsieve_status status = chain_read(filters, &loaded);
    if (status != CAMSIEVE_OK) {
        message("--%s: %s", option, camsieve_last_error());
        return status == CAMSIEVE_ERROR_MEMORY ? STATUS_FAILED : STATUS_USAGE;
    }
    camsieve_chain_release(*chain);
    *chain = loaded;
    return STATUS_OK;
}

enum status check_chain_files(const char *option, const char *filters)
{
    char *others = typed_chain_without(filters, camsieve_filter_needs_model);
    if (!others) {
        message("out of memory");
        return STATUS_FAILED;
    }
    bool passes_over = strcmp(others, filters) != 0 && !chain_reader_has_model();
    camsieve_chain *chain = NULL;
    enum status status = load_chain(option, passes_over ? others : filters, &chain);
    camsieve_chain_release(chain);
    free(others);
    return status;
}
