/* EXIF in any picture: reading stays within the file, and ends. */
#include "fuzz.h"

#include "media/exif.h"
#include "media/orient.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    assert(exif_orientation(data, size) <= (ORIENT_TRANSPOSE | ORIENT_MIRROR | ORIENT_FLIP));
    return 0;
}
