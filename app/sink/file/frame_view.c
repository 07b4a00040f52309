#include "sink/file/frame_view.h"

#include "media/pixel_format.h"

static void release(void *frame, uint8_t *pixels)
{
    (void)pixels;
    camsieve_frame_release(frame);
}

AVFrame *frame_view(camsieve_frame *frame)
{
    AVFrame *view = av_frame_alloc();
    if (!view)
        return NULL;
    view->format = pixel_format_by_engine(camsieve_frame_format(frame))->ffmpeg;
    view->width = camsieve_frame_width(frame);
    view->height = camsieve_frame_height(frame);
    for (int plane = 0; camsieve_frame_plane(frame, plane); plane++) {
        view->data[plane] = camsieve_frame_plane(frame, plane);
        view->linesize[plane] = (int)camsieve_frame_stride(frame, plane);
    }
    /* Given a frame that has no buffer, an encoder would allocate one and copy the pixels. */
    view->buf[0] = av_buffer_create(view->data[0], 0, release, frame, AV_BUFFER_FLAG_READONLY);
    if (view->buf[0])
        camsieve_frame_retain(frame);
    else
        av_frame_free(&view);
    return view;
}
