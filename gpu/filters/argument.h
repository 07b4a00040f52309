/* One argument of a filter: reading it from text, and printing it again. Every value is an int. */
#ifndef GPU_FILTERS_ARGUMENT_H
#define GPU_FILTERS_ARGUMENT_H

#include "camsieve_private.h"

#include <limits.h>

/* A decimal's value is in thousandths, a choice's is its index among the words of info.range, a
 * colour's is 0xRRGGBB, and a file's is VALUE_FILE. */
enum {
    DECIMAL_ONE = 1000,
    VALUE_AUTO = INT_MIN, /* the word "auto": the filter works it out from the frame */
    VALUE_FILE,           /* a path: the file is in the stage's asset */
};

struct argument {
    camsieve_argument info;
    camsieve_argument_kind kind;
    int minimum, maximum;
    int step;           /* what one press of Up adds; 0 if Up and Down leave it alone */
    bool follows_first; /* when left out, it equals the first argument */
    bool is_position;   /* it chooses a part of the frame, by default the middle */
};

/* For the table of filters. The range in words is made from the numbers, so they cannot differ. */
#define WHOLE(name, low, high, default_text)                                                       \
    .info = {name, #low " to " #high, default_text}, .minimum = (low), .maximum = (high)
#define DECIMAL(name, low, high, default_text)                                                     \
    .info = {name, #low " to " #high, default_text}, .kind = CAMSIEVE_ARGUMENT_DECIMAL,            \
    .minimum = THOUSANDTHS(low), .maximum = THOUSANDTHS(high)
#define THOUSANDTHS(number) ((int)((number)*DECIMAL_ONE))
#define CHOICE(name, words, default_text)                                                          \
    .info = {name, words, default_text}, .kind = CAMSIEVE_ARGUMENT_CHOICE

/* False if `text` is no valid value. */
bool argument_parse(const struct argument *argument, const char *text, int *value);

/* Record that it is not, and return the status. */
camsieve_status argument_refuse(const camsieve_filter *filter, const struct argument *argument,
                                const char *text);

/* Any value but VALUE_FILE. A choice past the last is empty. */
struct argument_text {
    char text[32];
};
struct argument_text argument_text(const struct argument *argument, int value);

/* strtod() with a decimal point in every locale, for a whole word. False unless finite. */
bool parse_number(const char *text, double *number);

#endif
