/* Laying a picture with transparency over black or white, or taking its alpha apart from its
 * colours. Any thread may call these.
 */
#ifndef APP_MEDIA_ALPHA_H
#define APP_MEDIA_ALPHA_H

#include "media/fill.h"

#include <libavutil/frame.h>

enum background { BACKGROUND_BLACK, BACKGROUND_WHITE };

/* Whether the format has an alpha component or a palette. */
bool alpha_is_in(enum AVPixelFormat format);

/* These take a picture in such a format, and read only its alpha. */
bool alpha_is_opaque(const AVFrame *av_frame);
bool alpha_is_all_zero(const AVFrame *av_frame);

/* `frame` has the picture's colours, as grey, BGR or planar YUV. Mix each pixel with the background
 * by its alpha. Chroma may be subsampled only if the picture is opaque. */
void alpha_flatten(const AVFrame *av_frame, enum background background, camsieve_frame *frame);

/* Give the background to the pixels of a grey frame that have this level. Any other frame stays. */
void alpha_flatten_level(uint8_t level, enum background background, camsieve_frame *frame);

/* Fill `opacity`, a grey frame of the picture's size, with its alpha. */
void alpha_extract(const AVFrame *av_frame, camsieve_frame *opacity);

/* Likewise for a grey frame whose pixels of this level are transparent. */
void alpha_extract_level(uint8_t level, const camsieve_frame *frame, camsieve_frame *opacity);

/* Divide the premultiplied colours of a full-range grey or BGR frame by their opacity. Any other
 * frame stays. */
void alpha_unpremultiply(const camsieve_frame *opacity, camsieve_frame *frame);

#endif
