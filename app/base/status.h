/* How a call ended, where its caller must tell failures apart. Each is also the exit status. */
#ifndef APP_BASE_STATUS_H
#define APP_BASE_STATUS_H

#include <stdbool.h>

enum status {
    STATUS_OK = 0,
    STATUS_FAILED = 1, /* a fault of the system or an input, such as a lack of memory */
    STATUS_USAGE = 2,  /* the command line or config.ini is wrong */
};

/* For a check that has said what is wrong with the user's words. */
static inline enum status usage_unless(bool is_right)
{
    return is_right ? STATUS_OK : STATUS_USAGE;
}

#endif
