/* Filters raw frames with the naive reference, from standard input to standard output. */
#include "reference/reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: reference CHAIN FORMAT WIDTH HEIGHT [MATRIX RANGE] <raw >raw\n"
    "  FORMAT  gray, bgr24, rgb24, yuyv422, uyvy422, nv12, yuv420p, yuv422p or yuv444p\n"
    "  MATRIX  bt601 (default), bt709, bt2020, smpte240m or fcc\n"
    "  RANGE   limited (default for YUV) or full (default for gray)\n"
    "Writes gray or bgr24, whichever the chain makes.\n";

static int parse_side(const char *text)
{
    char *end;
    long side = strtol(text, &end, 10);
    return *end || side < 1 || side > 16384 ? 0 : (int)side;
}

static bool parse_source(int count, char **words, ref_source *source)
{
    *source = (ref_source){
        .format = ref_format_named(words[0]),
        .width = parse_side(words[1]),
        .height = parse_side(words[2]),
        .matrix = ref_matrix_named(count > 3 ? words[3] : "bt601"),
    };
    if (!source->format || !source->matrix || !source->width || !source->height)
        return false;
    const char *range = source->format->model == REF_YUV ? "limited" : "full";
    if (count > 3)
        range = words[4];
    source->full_range = strcmp(range, "full") == 0;
    return source->full_range || strcmp(range, "limited") == 0;
}

/* Points the source's planes into one buffer, which the caller frees. */
static uint8_t *allocate_frame(ref_source *source, size_t *frame_bytes)
{
    size_t offsets[REF_MAX_PLANES];
    *frame_bytes = 0;
    for (int p = 0; p < REF_MAX_PLANES; p++) {
        offsets[p] = *frame_bytes;
        source->strides[p] = ref_row_bytes(source->format, p, source->width);
        *frame_bytes += source->strides[p] * ref_rows(source->format, p, source->height);
    }
    uint8_t *frame = ref_allocate(*frame_bytes, 1);
    for (int p = 0; p < REF_MAX_PLANES; p++)
        source->planes[p] = frame + offsets[p];
    return frame;
}

int main(int argc, char **argv)
{
    ref_chain chain;
    ref_source source;
    if ((argc != 5 && argc != 7) || !ref_chain_parse(argv[1], &chain) ||
        !parse_source(argc - 2, argv + 2, &source)) {
        fputs(usage, stderr);
        return 2;
    }

    size_t frame_bytes;
    uint8_t *frame = allocate_frame(&source, &frame_bytes);
    size_t got;
    int frames = 0;
    for (; (got = fread(frame, 1, frame_bytes, stdin)) == frame_bytes; frames++) {
        ref_image result = ref_chain_run(&chain, &source);
        fwrite(result.pixels, 1, ref_image_bytes(&result), stdout);
        ref_image_free(&result);
    }
    free(frame);

    if (got != 0 || frames == 0) {
        fprintf(stderr, "reference: frame %d has %zu of %zu bytes\n", frames + 1, got, frame_bytes);
        return 1;
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("reference: standard output");
        return 1;
    }
    return 0;
}
