/* One argument of a filter: reading it from text, and printing it again. Every value is an int. */
#ifndef GPU_FILTERS_ARGUMENT_H
#define GPU_FILTERS_ARGUMENT_H

#include "camsieve_private.h"

#include <limits.h>
#include <stdio.h>

enum argument_kind {
    ARGUMENT_WHOLE,
    ARGUMENT_DECIMAL,           /* in thousandths */
    ARGUMENT_CHOICE,            /* index among the words of info.range */
    ARGUMENT_COLOUR,            /* 0xRRGGBB */
    ARGUMENT_COLOUR_OR_PICTURE, /* 0xRRGGBB, or VALUE_FILE */
    ARGUMENT_CUBE,              /* VALUE_FILE */
    ARGUMENT_OVERLAY,           /* VALUE_FILE */
};

enum {
    DECIMAL_ONE = 1000,
    VALUE_AUTO = INT_MIN, /* the word "auto": the filter works it out from the frame */
    VALUE_FILE,           /* a path: the file is in the stage's asset */
};

struct argument {
    camsieve_argument info;
    enum argument_kind kind;
    int minimum, maximum;
    int step;           /* what one press of Up adds; 0 if Up and Down leave it alone */
    bool follows_first; /* when left out, it equals the first argument */
    bool is_position;   /* it chooses a part of the frame, by default the middle */
};

/* For the table of filters. The range in words is made from the numbers, so they cannot differ. */
#define WHOLE(name, low, high, default_text)                                                       \
    .info = {name, #low " to " #high, default_text}, .minimum = (low), .maximum = (high)
#define DECIMAL(name, low, high, default_text)                                                     \
    .info = {name, #low " to " #high, default_text}, .kind = ARGUMENT_DECIMAL,                     \
    .minimum = THOUSANDTHS(low), .maximum = THOUSANDTHS(high)
#define THOUSANDTHS(number) ((int)((number)*DECIMAL_ONE))
#define CHOICE(name, words, default_text)                                                          \
    .info = {name, words, default_text}, .kind = ARGUMENT_CHOICE

/* False if `text` is no valid value. */
bool argument_parse(const struct argument *argument, const char *text, int *value);

/* Any value but VALUE_FILE. */
void argument_print(const struct argument *argument, int value, FILE *out);

/* strtod() with a decimal point in every locale, for a whole word. False unless finite. */
bool parse_number(const char *text, double *number);

#endif
