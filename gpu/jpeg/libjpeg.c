#include "jpeg/libjpeg.h"

#include "base/error.h"
#include "camsieve_private.h"
#include "jpeg/describe.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h> /* after jpeglib.h, whose configuration decides which codes exist */

/* libjpeg reports a fault by calling us and expects no return. Whatever has to outlive the jump
 * lies here, outside the function that calls setjmp(). */
struct decoding {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    bool salvages, has_header, is_filled;
    char damage[JMSG_LENGTH_MAX]; /* the first that salvaging went past; empty for none */
};

static _Noreturn void on_error(j_common_ptr jpeg)
{
    struct decoding *decoding = jpeg->client_data;
    longjmp(decoding->escape, 1);
}

static void on_damage(j_common_ptr jpeg)
{
    struct decoding *decoding = jpeg->client_data;
    if (!decoding->salvages || !decoding->has_header)
        on_error(jpeg);
    if (!decoding->damage[0])
        jpeg->err->format_message(jpeg, decoding->damage);
}

/* libjpeg only warns where it has to make pixels up, and also where nothing is lost. */
static void on_warning(j_common_ptr jpeg, int level)
{
    (void)level;
    const struct decoding *decoding = jpeg->client_data;
    switch (jpeg->err->msg_code) {
    case JWRN_JPEG_EOF:
        /* A single scan that lacks more than its end marker goes on to JWRN_HIT_MARKER. */
        if (decoding->jpeg.progressive_mode || decoding->jpeg.arith_code ||
            decoding->jpeg.comps_in_scan != decoding->jpeg.num_components || !decoding->has_header)
            on_damage(jpeg);
        break;
    case JWRN_HIT_MARKER:
    case JWRN_MUST_RESYNC:
    case JWRN_HUFF_BAD_CODE:
    case JWRN_BOGUS_PROGRESSION:
        on_damage(jpeg);
        break;
    default:
        break;
    }
}

static void read_header(struct decoding *decoding, const uint8_t *data, size_t size)
{
    decoding->jpeg.err = jpeg_std_error(&decoding->errors);
    decoding->jpeg.client_data = decoding;
    decoding->errors.error_exit = on_error;
    decoding->errors.emit_message = on_warning;
    jpeg_create_decompress(&decoding->jpeg);
    jpeg_mem_src(&decoding->jpeg, data, size);
    jpeg_save_markers(&decoding->jpeg, JPEG_COM, 16);
    jpeg_save_markers(&decoding->jpeg, JPEG_APP0 + 2, 16);
    jpeg_read_header(&decoding->jpeg, TRUE);
    decoding->has_header = true;
}

static bool has_marker(const struct jpeg_decompress_struct *jpeg, int code, const char *start)
{
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->marker == code && marker->data_length >= strlen(start) &&
            memcmp(marker->data, start, strlen(start)) == 0)
            return true;
    return false;
}

/* JPEG is full range, except where a capture card or FFmpeg has left this comment. */
static camsieve_range range_of(const struct jpeg_decompress_struct *jpeg)
{
    return has_marker(jpeg, JPEG_COM, "CS=ITU601") ? CAMSIEVE_RANGE_LIMITED : CAMSIEVE_RANGE_FULL;
}

/* The engine's format with exactly this picture's planes, or AUTO if it has none. */
static camsieve_format planar_format(const struct jpeg_decompress_struct *jpeg)
{
    const jpeg_component_info *y = &jpeg->comp_info[0], *u = y + 1, *v = y + 2;
    if (u->h_samp_factor != v->h_samp_factor || u->v_samp_factor != v->v_samp_factor)
        return CAMSIEVE_FORMAT_AUTO;
    const bool half_width = y->h_samp_factor == 2 * u->h_samp_factor;
    const bool full_height = y->v_samp_factor == u->v_samp_factor;
    if (half_width && y->v_samp_factor == 2 * u->v_samp_factor)
        return CAMSIEVE_FORMAT_YUV420;
    if (half_width && full_height)
        return CAMSIEVE_FORMAT_YUV422;
    if (y->h_samp_factor == u->h_samp_factor && full_height)
        return CAMSIEVE_FORMAT_YUV444;
    return CAMSIEVE_FORMAT_AUTO;
}

/* Tell libjpeg what to make, and return the format that this fills. */
static camsieve_format choose_output(struct jpeg_decompress_struct *jpeg, bool luma_only)
{
    const J_COLOR_SPACE space = jpeg->jpeg_color_space;
    jpeg->raw_data_out = FALSE;
    jpeg->do_fancy_upsampling = FALSE; /* chroma is repeated, as everywhere else */
    if (space == JCS_GRAYSCALE || (space == JCS_YCbCr && luma_only)) {
        jpeg->out_color_space = JCS_GRAYSCALE;
        return CAMSIEVE_FORMAT_GREY;
    }
    if (space == JCS_YCbCr) {
        const camsieve_format format = planar_format(jpeg);
        jpeg->out_color_space = JCS_YCbCr;
        jpeg->raw_data_out = format != CAMSIEVE_FORMAT_AUTO;
        return jpeg->raw_data_out ? format : CAMSIEVE_FORMAT_YUV444;
    }
    jpeg->out_color_space = space == JCS_CMYK || space == JCS_YCCK ? JCS_CMYK : JCS_EXT_BGR;
    return CAMSIEVE_FORMAT_BGR;
}

/* It is freed with the decompressor. */
static JSAMPROW spare_row(struct jpeg_decompress_struct *jpeg, size_t bytes)
{
    return jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, (JDIMENSION)bytes, 1)[0];
}

static uint8_t *row_of(const struct image *image, int plane, int y)
{
    return image->planes[plane] + (size_t)y * image->strides[plane];
}

/* The inverse DCT writes straight into the image, in whole 8x8 blocks. Columns too many fall in
 * the rows' padding, and rows too many in a spare one. */
static void read_planes(struct jpeg_decompress_struct *jpeg, const struct image *image)
{
    JSAMPROW spare = spare_row(jpeg, image->strides[0]);
    JSAMPROW rows[3][MAX_SAMP_FACTOR * DCTSIZE];
    for (int band = 0; jpeg->output_scanline < jpeg->output_height; band++) {
        for (int index = 0; index < 3; index++) {
            const int plane_rows = camsieve_format_rows(image->format, index, image->height);
            const int band_rows = jpeg->comp_info[index].v_samp_factor * DCTSIZE;
            for (int row = 0, y = band * band_rows; row < band_rows; row++, y++)
                rows[index][row] = y < plane_rows ? row_of(image, index, y) : spare;
        }
        jpeg_read_raw_data(jpeg, (JSAMPARRAY[]){rows[0], rows[1], rows[2]},
                           jpeg->max_v_samp_factor * DCTSIZE);
    }
}

static void read_rows(struct jpeg_decompress_struct *jpeg, const struct image *image)
{
    for (int y = 0; y < image->height; y++)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){row_of(image, 0, y)}, 1);
}

static void store_ycbcr(const uint8_t *row, const struct image *image, int y)
{
    for (int index = 0; index < 3; index++) {
        uint8_t *samples = row_of(image, index, y);
        for (int x = 0; x < image->width; x++)
            samples[x] = row[3 * x + index];
    }
}

/* JPEG files store inks inverted: 255 is bare paper. */
static void store_cmyk(const uint8_t *row, const struct image *image, int y)
{
    uint8_t *bgr = row_of(image, 0, y);
    for (int x = 0; x < image->width; x++, row += 4, bgr += 3)
        for (int ink = 0; ink < 3; ink++)
            bgr[2 - ink] = (uint8_t)((row[ink] * row[3] + 127) / 255);
}

static void read_and_store(struct jpeg_decompress_struct *jpeg, const struct image *image,
                           void (*store)(const uint8_t *row, const struct image *image, int y))
{
    JSAMPROW row = spare_row(jpeg, (size_t)jpeg->output_width * jpeg->output_components);
    for (int y = 0; y < image->height; y++) {
        jpeg_read_scanlines(jpeg, &row, 1);
        store(row, image, y);
    }
}

static void read_pixels(struct jpeg_decompress_struct *jpeg, const struct image *image)
{
    jpeg_start_decompress(jpeg);
    if (jpeg->raw_data_out)
        read_planes(jpeg, image);
    else if (jpeg->out_color_space == JCS_YCbCr)
        read_and_store(jpeg, image, store_ycbcr);
    else if (jpeg->out_color_space == JCS_CMYK)
        read_and_store(jpeg, image, store_cmyk);
    else
        read_rows(jpeg, image);
}

static camsieve_status describe_error(struct decoding *decoding)
{
    if (decoding->errors.msg_code == JERR_OUT_OF_MEMORY)
        return FAIL_MEMORY();
    char text[JMSG_LENGTH_MAX];
    decoding->errors.format_message((j_common_ptr)&decoding->jpeg, text);
    return FAIL(CAMSIEVE_ERROR_DAMAGED, "%s", text);
}

static camsieve_status decode(struct decoding *decoding, const uint8_t *data, size_t size,
                              bool luma_only, const struct image *image)
{
    struct jpeg_decompress_struct *jpeg = &decoding->jpeg;
    if (setjmp(decoding->escape))
        return describe_error(decoding);
    read_header(decoding, data, size);
    /* A caller can reach a frame's bytes, and another header would overrun the image. */
    const bool is_grey = image->format == CAMSIEVE_FORMAT_GREY;
    if (choose_output(jpeg, is_grey) != image->format || (int)jpeg->image_width != image->width ||
        (int)jpeg->image_height != image->height)
        return FAIL(CAMSIEVE_ERROR_DAMAGED, "the JPEG has changed since its header was read");
    choose_output(jpeg, luma_only || is_grey);
    read_pixels(jpeg, image);
    decoding->is_filled = true;
    return decoding->damage[0] ? FAIL(CAMSIEVE_ERROR_DAMAGED, "%s", decoding->damage) : CAMSIEVE_OK;
}

/* A new decompressor each time, or one picture's tables would stand in for the next one's. */
camsieve_status libjpeg_decode(const uint8_t *data, size_t size, enum libjpeg_mode mode,
                               const struct image *image, bool *is_filled)
{
    struct decoding decoding = {.salvages = mode == LIBJPEG_SALVAGE};
    const camsieve_status status = decode(&decoding, data, size, mode == LIBJPEG_LUMA, image);
    jpeg_destroy_decompress(&decoding.jpeg);
    *is_filled = decoding.is_filled;
    return status;
}

static camsieve_status peek(struct decoding *decoding, const uint8_t *data, size_t size,
                            camsieve_jpeg_header *header)
{
    struct jpeg_decompress_struct *jpeg = &decoding->jpeg;
    if (setjmp(decoding->escape)) {
        const int code = decoding->errors.msg_code;
        *header = (camsieve_jpeg_header){.is_deep_or_lossless = code == JERR_BAD_PRECISION ||
                                                                code == JERR_SOF_UNSUPPORTED};
        return describe_error(decoding);
    }
    read_header(decoding, data, size);
    *header = (camsieve_jpeg_header){.width = (int)jpeg->image_width,
                                     .height = (int)jpeg->image_height,
                                     .format = choose_output(jpeg, false),
                                     .range = range_of(jpeg),
                                     .has_attachments = has_marker(jpeg, JPEG_APP0 + 2, "MPF"),
                                     .is_deep_or_lossless = jpeg->data_precision != 8};
    return CAMSIEVE_OK;
}

camsieve_status camsieve_jpeg_peek(const uint8_t *data, size_t size, camsieve_jpeg_header *header)
{
    struct decoding decoding = {0};
    const camsieve_status status = peek(&decoding, data, size, header);
    jpeg_destroy_decompress(&decoding.jpeg);
    return status;
}

/* A fault that only starting reveals is left for decoding to report. */
static camsieve_status describe(struct decoding *decoding, const uint8_t *data, size_t size,
                                camsieve_format format, struct jpeg_description *description)
{
    if (setjmp(decoding->escape))
        return decoding->errors.msg_code == JERR_OUT_OF_MEMORY ? FAIL_MEMORY() : CAMSIEVE_OK;
    jpeg_describe(&decoding->jpeg, data, size, format, description);
    return CAMSIEVE_OK;
}

camsieve_status libjpeg_describe(const uint8_t *data, size_t size, camsieve_jpeg_header *header,
                                 struct jpeg_description *description)
{
    struct decoding decoding = {0};
    *description = (struct jpeg_description){0};
    camsieve_status status = peek(&decoding, data, size, header);
    if (status == CAMSIEVE_OK)
        status = describe(&decoding, data, size, header->format, description);
    jpeg_destroy_decompress(&decoding.jpeg);
    return status;
}
