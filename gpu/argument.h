/* One argument of a filter: reading it from text, and printing it again. */
#ifndef GPU_ARGUMENT_H
#define GPU_ARGUMENT_H

#include "camsieve.h"

#include <stdio.h>

struct argument {
    camsieve_argument info;
    int minimum, maximum;
    int step;           /* what one press of Up adds; 0 if this is no strength */
    bool follows_first; /* when left out, it equals the first argument */
};

/* For the table of filters. The range in words is made from the numbers, so they cannot differ. */
#define WHOLE(name, low, high, default_text)                                                       \
    .info = {name, #low " to " #high, default_text}, .minimum = (low), .maximum = (high)

/* False if `text` is no valid value. */
bool argument_parse(const struct argument *argument, const char *text, int *value);

void argument_print(const struct argument *argument, int value, FILE *out);

#endif
