#include "media/jpeg.h"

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
    camsieve_frame *frame;
    bool salvages, is_filled;
    struct fault damage; /* the first that salvaging went past; empty for none */
};

static _Noreturn void on_error(j_common_ptr jpeg)
{
    struct decoding *decoding = jpeg->client_data;
    longjmp(decoding->escape, 1);
}

static void on_damage(j_common_ptr jpeg)
{
    struct decoding *decoding = jpeg->client_data;
    if (!decoding->salvages || !decoding->frame)
        on_error(jpeg);
    _Static_assert(sizeof decoding->damage.text >= JMSG_LENGTH_MAX, "libjpeg's messages must fit");
    if (!decoding->damage.text[0])
        jpeg->err->format_message(jpeg, decoding->damage.text);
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
            decoding->jpeg.comps_in_scan != decoding->jpeg.num_components || !decoding->frame)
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

/* The inverse DCT writes straight into the frame, in whole 8x8 blocks. Columns too many fall in
 * the rows' padding, and rows too many in a spare one. */
static void read_planes(struct jpeg_decompress_struct *jpeg, camsieve_frame *frame)
{
    JSAMPROW spare = spare_row(jpeg, camsieve_frame_stride(frame, 0));
    JSAMPROW rows[3][MAX_SAMP_FACTOR * DCTSIZE];
    for (int band = 0; jpeg->output_scanline < jpeg->output_height; band++) {
        for (int index = 0; index < 3; index++) {
            const struct plane plane = fill_plane(frame, index);
            const int band_rows = jpeg->comp_info[index].v_samp_factor * DCTSIZE;
            for (int row = 0, y = band * band_rows; row < band_rows; row++, y++)
                rows[index][row] = y < plane.rows ? plane.data + y * plane.stride : spare;
        }
        jpeg_read_raw_data(jpeg, (JSAMPARRAY[]){rows[0], rows[1], rows[2]},
                           jpeg->max_v_samp_factor * DCTSIZE);
    }
}

static void read_rows(struct jpeg_decompress_struct *jpeg, camsieve_frame *frame)
{
    const struct plane plane = fill_plane(frame, 0);
    while (jpeg->output_scanline < jpeg->output_height)
        jpeg_read_scanlines(jpeg, &(JSAMPROW){plane.data + jpeg->output_scanline * plane.stride},
                            1);
}

static void store_ycbcr(const uint8_t *row, camsieve_frame *frame, size_t y)
{
    for (int index = 0; index < 3; index++) {
        const struct plane plane = fill_plane(frame, index);
        for (int x = 0; x < plane.columns; x++)
            plane.data[y * plane.stride + x] = row[3 * x + index];
    }
}

/* JPEG files store inks inverted: 255 is bare paper. */
static void store_cmyk(const uint8_t *row, camsieve_frame *frame, size_t y)
{
    const struct plane plane = fill_plane(frame, 0);
    uint8_t *bgr = plane.data + y * plane.stride;
    for (int x = 0; x < plane.columns; x++, row += 4, bgr += 3)
        for (int ink = 0; ink < 3; ink++)
            bgr[2 - ink] = (uint8_t)((row[ink] * row[3] + 127) / 255);
}

static void read_and_store(struct jpeg_decompress_struct *jpeg, camsieve_frame *frame,
                           void (*store)(const uint8_t *row, camsieve_frame *frame, size_t y))
{
    JSAMPROW row = spare_row(jpeg, (size_t)jpeg->output_width * jpeg->output_components);
    for (size_t y = 0; y < jpeg->output_height; y++) {
        jpeg_read_scanlines(jpeg, &row, 1);
        store(row, frame, y);
    }
}

static void read_pixels(struct jpeg_decompress_struct *jpeg, camsieve_frame *frame)
{
    jpeg_start_decompress(jpeg);
    if (jpeg->raw_data_out)
        read_planes(jpeg, frame);
    else if (jpeg->out_color_space == JCS_YCbCr)
        read_and_store(jpeg, frame, store_ycbcr);
    else if (jpeg->out_color_space == JCS_CMYK)
        read_and_store(jpeg, frame, store_cmyk);
    else
        read_rows(jpeg, frame);
}

static enum fill describe_error(struct decoding *decoding, struct fault *fault)
{
    if (decoding->errors.msg_code == JERR_OUT_OF_MEMORY)
        return fault_no_memory(fault);
    char text[JMSG_LENGTH_MAX];
    decoding->errors.format_message((j_common_ptr)&decoding->jpeg, text);
    return fault_set(fault, "%s", text);
}

static enum fill decode(struct decoding *decoding, camsieve_engine *engine, const uint8_t *data,
                        size_t size, bool luma_only, struct fault *fault)
{
    if (setjmp(decoding->escape))
        return describe_error(decoding, fault);
    read_header(decoding, data, size);
    const enum fill result = fill_acquire(
        engine, choose_output(&decoding->jpeg, luma_only), (int)decoding->jpeg.image_width,
        (int)decoding->jpeg.image_height, &decoding->frame, fault);
    if (result != FILL_DONE)
        return result;
    camsieve_frame_set_colour(decoding->frame, CAMSIEVE_MATRIX_BT601, range_of(&decoding->jpeg));
    read_pixels(&decoding->jpeg, decoding->frame);
    decoding->is_filled = true;
    return decoding->damage.text[0] ? fault_set(fault, "%s", decoding->damage.text) : FILL_DONE;
}

/* A new decompressor each time, or one picture's tables would stand in for the next one's. */
static enum fill decode_anew(bool salvages, camsieve_engine *engine, const uint8_t *data,
                             size_t size, bool luma_only, camsieve_frame **frame,
                             struct fault *fault)
{
    struct decoding decoding = {.salvages = salvages};
    const enum fill result = decode(&decoding, engine, data, size, luma_only, fault);
    jpeg_destroy_decompress(&decoding.jpeg);
    *frame = decoding.is_filled ? decoding.frame : NULL;
    if (!*frame)
        camsieve_frame_release(decoding.frame);
    return result;
}

enum fill jpeg_decode(camsieve_engine *engine, const uint8_t *data, size_t size, bool luma_only,
                      camsieve_frame **frame, struct fault *fault)
{
    return decode_anew(false, engine, data, size, luma_only, frame, fault);
}

enum fill jpeg_salvage(camsieve_engine *engine, const uint8_t *data, size_t size, bool luma_only,
                       camsieve_frame **frame, struct fault *fault)
{
    return decode_anew(true, engine, data, size, luma_only, frame, fault);
}

static struct jpeg_header peek(struct decoding *decoding, const uint8_t *data, size_t size)
{
    const struct jpeg_decompress_struct *jpeg = &decoding->jpeg;
    if (setjmp(decoding->escape)) {
        const int code = decoding->errors.msg_code;
        return (struct jpeg_header){.is_deep_or_lossless =
                                        code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED};
    }
    read_header(decoding, data, size);
    return (struct jpeg_header){(int)jpeg->image_width, (int)jpeg->image_height,
                                has_marker(jpeg, JPEG_APP0 + 2, "MPF"), jpeg->data_precision != 8};
}

bool jpeg_peek(const uint8_t *data, size_t size, struct jpeg_header *header)
{
    struct decoding decoding = {0};
    *header = peek(&decoding, data, size);
    jpeg_destroy_decompress(&decoding.jpeg);
    return decoding.errors.msg_code != JERR_OUT_OF_MEMORY;
}

bool jpeg_needs_ffmpeg(const struct jpeg_header *header, int frame_height)
{
    return header->is_deep_or_lossless || (header->height && header->height < frame_height * 3 / 4);
}
