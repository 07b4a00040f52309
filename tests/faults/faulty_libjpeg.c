/* The calls into libjpeg that allocate. It does not return from a failure. */
#include "inject.h"

#include <stdio.h> /* before jpeglib.h, which needs it */

#include <jpeglib.h>

#include <jerror.h> /* after jpeglib.h, whose configuration decides which codes exist */

static void may_fail(void *codec, const char *name)
{
    if (inject_strikes(CALL_ALLOCATION, name))
        ERREXIT1((j_common_ptr)codec, JERR_OUT_OF_MEMORY, 0);
}

FAULTY(void, jpeg_CreateCompress)(j_compress_ptr encoder, int version, size_t size)
{
    jpeg_CreateCompress(encoder, version, size);
    may_fail(encoder, "jpeg_CreateCompress");
}

FAULTY(void, jpeg_start_compress)(j_compress_ptr encoder, boolean writes_tables)
{
    may_fail(encoder, "jpeg_start_compress");
    jpeg_start_compress(encoder, writes_tables);
}

FAULTY(void, jpeg_CreateDecompress)(j_decompress_ptr decoder, int version, size_t size)
{
    jpeg_CreateDecompress(decoder, version, size);
    may_fail(decoder, "jpeg_CreateDecompress");
}

FAULTY(boolean, jpeg_start_decompress)(j_decompress_ptr decoder)
{
    may_fail(decoder, "jpeg_start_decompress");
    return jpeg_start_decompress(decoder);
}
