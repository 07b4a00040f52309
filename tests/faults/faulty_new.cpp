// The two forms of operator new that the OpenCV shim calls.
#include "inject.h"

#include <new>

void *throwing_new(std::size_t size) __asm__("faulty__Znwm");
void *quiet_new(std::size_t size, const std::nothrow_t &) __asm__("faulty__ZnwmRKSt9nothrow_t");

void *throwing_new(std::size_t size)
{
    if (inject_strikes(CALL_ALLOCATION, "new"))
        throw std::bad_alloc();
    return operator new(size);
}

void *quiet_new(std::size_t size, const std::nothrow_t &)
{
    return inject_strikes(CALL_ALLOCATION, "new") ? nullptr : operator new(size, std::nothrow);
}
