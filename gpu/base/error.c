#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[ERROR_TEXT_SIZE];

void error_set(const char *format, ...)
{
    char text[ERROR_TEXT_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(last_error, text, sizeof text);
}

const char *camsieve_last_error(void)
{
    return last_error;
}

const char *camsieve_status_text(camsieve_status status)
{
    switch (status) {
    case CAMSIEVE_OK:
        return "success";
    case CAMSIEVE_ERROR_ARGUMENT:
        return "invalid argument";
    case CAMSIEVE_ERROR_CHAIN:
        return "invalid chain";
    case CAMSIEVE_ERROR_LIMIT:
        return "limit exceeded";
    case CAMSIEVE_ERROR_MEMORY:
        return "out of memory";
    case CAMSIEVE_ERROR_POOL_EMPTY:
        return "no free frame";
    case CAMSIEVE_ERROR_NO_CUDA:
        return "CUDA is not available";
    case CAMSIEVE_ERROR_CUDA:
        return "CUDA failed";
    case CAMSIEVE_ERROR_DAMAGED:
        return "damaged JPEG";
    }
    return "unknown status";
}

const char *camsieve_version(void)
{
    return CAMSIEVE_VERSION;
}
