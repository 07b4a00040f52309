/* EXIF in any picture: reading stays within the file, and ends. */
#include "fuzz.h"

#include "camsieve_private.h"
#include "media/exif.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    assert(exif_orientation(data, size) <=
           (CAMSIEVE_TURN_TRANSPOSE | CAMSIEVE_TURN_MIRROR | CAMSIEVE_TURN_FLIP));
    return 0;
}
