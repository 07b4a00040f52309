#include "base/refusal.h"

#include <stdarg.h>
#include <stdio.h>

bool refusal_say(struct refusal refusal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal.text, refusal.size, format, arguments);
    va_end(arguments);
    return false;
}
