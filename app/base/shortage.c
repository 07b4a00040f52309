#include "base/shortage.h"

#include <errno.h>
#include <stdatomic.h>

static atomic_uint count;

const char *shortage_note(void)
{
    count++;
    return "out of memory";
}

/* FFmpeg gives the same status for an absurd size in a damaged file, but then leaves errno. */
bool shortage_caused(int status)
{
    bool is_shortage = status == -ENOMEM && errno == ENOMEM;
    count += is_shortage;
    return is_shortage;
}

unsigned shortage_count(void)
{
    return count;
}
