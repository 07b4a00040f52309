#include "shortage.h"

#include <stdatomic.h>

static atomic_uint count;

const char *shortage_note(void)
{
    count++;
    return "out of memory";
}

unsigned shortage_count(void)
{
    return count;
}
