#include "media/jpeg_encoder.h"

#include <stdio.h> /* before jpeglib.h, which needs it */

#include <jpeglib.h>
#include <setjmp.h>
#include <stdlib.h>

struct encoding {
    struct jpeg_compress_struct encoder;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
};

static void escape_from_jpeg(j_common_ptr encoder)
{
    longjmp(((struct encoding *)encoder)->escape, 1);
}

static void configure(struct jpeg_compress_struct *encoder, const struct bitmap *pixels,
                      const struct jpeg_settings *settings)
{
    encoder->image_width = (JDIMENSION)pixels->width;
    encoder->image_height = (JDIMENSION)pixels->height;
    encoder->input_components = pixels->channels;
    encoder->in_color_space = pixels->channels == 1 ? JCS_GRAYSCALE : JCS_EXT_BGR;
    jpeg_set_defaults(encoder);
    AVRational ratio; /* without a unit, FFmpeg takes the two densities for the pixel's shape */
    av_reduce(&ratio.num, &ratio.den, settings->pixel_ratio.num, settings->pixel_ratio.den,
              UINT16_MAX);
    encoder->X_density = (UINT16)ratio.num;
    encoder->Y_density = (UINT16)ratio.den;
    jpeg_set_quality(encoder, settings->quality, TRUE);
    encoder->comp_info[0].h_samp_factor = settings->shares_chroma ? 2 : 1;
    encoder->comp_info[0].v_samp_factor = 1;
    encoder->restart_in_rows = settings->has_restarts;
}

static bool compress(struct encoding *encoding, const struct bitmap *pixels,
                     const struct jpeg_settings *settings, FILE *out)
{
    struct jpeg_compress_struct *encoder = &encoding->encoder;
    encoder->err = jpeg_std_error(&encoding->errors);
    encoding->errors.error_exit = escape_from_jpeg;
    if (setjmp(encoding->escape))
        return false;

    jpeg_create_compress(encoder);
    jpeg_stdio_dest(encoder, out);
    configure(encoder, pixels, settings);
    jpeg_start_compress(encoder, TRUE);
    while (encoder->next_scanline < encoder->image_height) {
        JSAMPROW row = bitmap_at(pixels, 0, (int)encoder->next_scanline);
        jpeg_write_scanlines(encoder, &row, 1);
    }
    jpeg_finish_compress(encoder);
    return true;
}

uint8_t *encode_jpeg(const struct bitmap *pixels, struct jpeg_settings settings, size_t *size)
{
    char *bytes = NULL;
    FILE *memory = open_memstream(&bytes, size);
    if (!memory)
        return NULL;
    struct encoding encoding = {0};
    bool is_compressed = compress(&encoding, pixels, &settings, memory);
    jpeg_destroy_compress(&encoding.encoder);
    if (fclose(memory) == 0 && is_compressed)
        return (uint8_t *)bytes;
    free(bytes);
    return NULL;
}
