/* The formats that are read from PipeWire's cameras, and where their pixels lie in a buffer. They
 * go by V4L2's codes, as those of other cameras do.
 */
#ifndef APP_PIPEWIRE_CAMERA_FORMAT_H
#define APP_PIPEWIRE_CAMERA_FORMAT_H

#include "media/fill.h"
#include "media/rate.h"

#include <libavutil/frame.h>

struct spa_buffer;
struct spa_pod;

struct camera_format {
    uint32_t fourcc;
    int width, height;
    struct rate rate; /* 0 frames if the camera does not say */
    enum AVColorSpace matrix;
    enum AVColorRange range;
};

/* The code for a media subtype and, if that is raw, a spa_video_format. 0 if we cannot read it. */
uint32_t camera_format_fourcc(uint32_t subtype, uint32_t video_format);

/* As pixel_format_rank(). */
int camera_format_rank(uint32_t fourcc);

struct rate camera_format_rate(uint32_t frames, uint32_t seconds);

/* What a stream offers: the wanted format, and after it any other that we can read. */
enum { CAMERA_FORMAT_OFFERS = 3 };
struct camera_format_offers {
    const struct spa_pod *list[CAMERA_FORMAT_OFFERS];
    uint64_t room[256];
};
void camera_format_offer(const struct camera_format *wanted, struct camera_format_offers *offers);

/* A SPA_PARAM_Format. False if we cannot read it, or its size is beyond the limits. */
bool camera_format_parse(const struct spa_pod *param, struct camera_format *format);

/* Another program fills the buffers, so these two believe nothing that lies outside its memory.
 * Each returns false, with a fault, for a damaged buffer. */

/* The bytes of a JPEG. */
bool camera_format_bytes(const struct spa_buffer *buffer, const uint8_t **data, size_t *size,
                         struct fault *fault);

/* Point a picture that owns nothing at raw pixels. */
bool camera_format_picture(const struct camera_format *format, const struct spa_buffer *buffer,
                           AVFrame *picture, struct fault *fault);

#endif
