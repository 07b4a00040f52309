#include "argument.h"

#include <stdlib.h>

bool argument_parse(const struct argument *argument, const char *text, int *value)
{
    char *end = NULL;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < argument->minimum || number > argument->maximum)
        return false;
    *value = (int)number;
    return true;
}

void argument_print(const struct argument *argument, int value, FILE *out)
{
    (void)argument;
    fprintf(out, "%d", value);
}
