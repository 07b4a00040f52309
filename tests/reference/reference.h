/* A naive statement of the pixel rules, against which the engine is tested.
 *
 * It shares no code and no header with the engine, and prefers being obviously right to being
 * fast. It aborts when memory runs out.
 */
#ifndef REFERENCE_H
#define REFERENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REF_MAX_PLANES 3
#define REF_MAX_STAGES 32
#define REF_MAX_ARGUMENTS 5
#define REF_MAX_WORD_BYTES 512

/* ---- Images: grey (1 channel) or BGR (3), full range, without padding ---- */

typedef struct ref_image {
    int width, height, channels;
    uint8_t *pixels;
} ref_image;

/* Zeroed memory, for free(). */
void *ref_allocate(size_t count, size_t size);

/* Every function that returns an image returns a new one, for ref_image_free(). */
ref_image ref_image_new(int width, int height, int channels);
void ref_image_free(ref_image *image);
size_t ref_image_bytes(const ref_image *image);

static inline uint8_t *ref_pixel(const ref_image *image, int x, int y)
{
    return image->pixels + ((size_t)y * image->width + x) * image->channels;
}

/* The same picture as grey or as BGR. */
ref_image ref_image_convert(const ref_image *image, int channels);

/* ---- Sources: a frame as a camera or a decoder delivers it ---- */

typedef enum ref_model { REF_GREY, REF_COLOUR, REF_YUV } ref_model;

/* Sample (x, y) lies at byte offset + (x / across) * step of row y / down of its plane. */
typedef struct ref_component {
    int plane, offset, step, across, down;
} ref_component;

typedef struct ref_format {
    const char *name; /* as FFmpeg calls it */
    ref_model model;
    ref_component components[3]; /* grey; B, G, R; or Y, U, V */
} ref_format;

typedef struct ref_matrix {
    const char *name;
    double red, blue; /* their shares of luma */
} ref_matrix;

typedef struct ref_source {
    const ref_format *format;
    const ref_matrix *matrix;
    bool full_range;
    int width, height;
    const uint8_t *planes[REF_MAX_PLANES];
    size_t strides[REF_MAX_PLANES];
} ref_source;

/* NULL for an unknown name. The matrices are bt601, bt709, bt2020, smpte240m and fcc. */
const ref_format *ref_format_named(const char *name);
const ref_matrix *ref_matrix_named(const char *name);

/* The meaningful bytes in a row of a plane, and its rows. 0 past the last plane. */
size_t ref_row_bytes(const ref_format *format, int plane, int width);
int ref_rows(const ref_format *format, int plane, int height);

/* The stored value of one of the format's components, for a pixel. */
uint8_t ref_sample(const ref_source *source, int component, int x, int y);

/* Those values for every pixel, as an image with a channel for each component. */
ref_image ref_source_samples(const ref_source *source);

/* The source as an image. YUV becomes colour by the exact formula, rounded to nearest. */
ref_image ref_source_image(const ref_source *source);

/* The luma of a YUV or grey source, at full range. */
ref_image ref_source_luma(const ref_source *source);

/* ---- Targets: a picture as its consumer wants it ---- */

/* The steps are taken in this order. */
ref_image ref_turned(const ref_image *image, bool transpose, bool mirror, bool flip);

typedef enum ref_fit { REF_BARS, REF_INSIDE, REF_COVER, REF_STRETCH } ref_fit;

typedef struct ref_area {
    int left, top, width, height;
} ref_area;

typedef struct ref_layout {
    int width, height; /* of the result */
    ref_area taken;    /* from the picture */
    ref_area placed;   /* where that lies in the result; the rest is black */
} ref_layout;

/* For a picture of `width` by `height`. A wanted size of 0 by 0 stands for the picture's own. */
ref_layout ref_lay_out(int width, int height, int wanted_width, int wanted_height, ref_fit fit,
                       bool even);

/* The part that is taken, at the size at which it is placed. */
ref_image ref_fitted(const ref_image *image, const ref_layout *layout);

/* What is packed into a result: a fitted picture, and where it lies. */
typedef struct ref_content {
    ref_image image;       /* grey or BGR like the result, or either for YUV */
    const ref_source *yuv; /* unless NULL, the image holds Y, U and V in this matrix and range */
    ref_area placed;
} ref_content;

/* The exact value of a component at a pixel of a result, of which only the format, matrix and range
 * are read. Pixels that share a sample give it their mean. Those outside the picture count only if
 * none is inside, and *is_black says so. */
double ref_packed(const ref_source *result, const ref_content *content, int component, int x, int y,
                  bool *is_black);

/* ---- Filters and chains ---- */

/* As typed, or else the filter's defaults. */
typedef struct ref_arguments {
    char words[REF_MAX_ARGUMENTS][REF_MAX_WORD_BYTES];
} ref_arguments;

typedef ref_image ref_rule(const ref_image *input, const ref_arguments *arguments);

typedef struct ref_filter {
    const char *name;
    ref_rule *apply;
    const char *defaults; /* between colons; "auto" for one that the rule works out */
    int channels;         /* what its input is converted to first; 0 to take either */
    int tolerance;        /* levels by which a result may differ */
    ref_rule *slack;      /* further levels for each byte of the result; NULL for none */
    bool reads_luma; /* as a chain's first stage, it takes the luma of YUV instead of its colour */
} ref_filter;

typedef struct ref_stage {
    const ref_filter *filter;
    ref_arguments arguments;
} ref_stage;

typedef struct ref_chain {
    int length;
    ref_stage stages[REF_MAX_STAGES];
} ref_chain;

/* NULL for an unknown name, and for the filters that have properties instead of a rule. */
const ref_filter *ref_filter_named(const char *name);

/* Where rules get a picture from. Without a reader they take only colours. An overlay may have its
 * opacity in a fourth channel. */
void ref_set_picture_reader(ref_image (*reader)(const char *name));

/* These read lower-case text without spaces or escapes, and do not check the arguments. */
bool ref_stage_parse(const char *text, ref_stage *stage);
bool ref_chain_parse(const char *text, ref_chain *chain);

/* The stage's exact result, rounded. */
ref_image ref_stage_run(const ref_stage *stage, const ref_image *input);

/* Its filter's slack for that result. The pixels are NULL if there is none. */
ref_image ref_stage_slack(const ref_stage *stage, const ref_image *input);

/* What backdrop=BEHIND makes of a BGR picture, given what matte makes of it. */
ref_image ref_backdrop(const ref_image *input, const ref_image *matte, const char *behind);

/* The result of the chain's last stage. */
ref_image ref_chain_run(const ref_chain *chain, const ref_source *source);

#endif
