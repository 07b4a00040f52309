/* The GPU decoder's steps keep within their buffers, and accept only what libjpeg reads alike. */
#include "fuzz.h"

#include "jpeg/serial.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct serial_outcome outcome = serial_compare(data, size, 1 << 18);
    assert(outcome.is_equal == outcome.is_clean);
    return 0;
}
