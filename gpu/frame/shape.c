/* What a frame looks like to a chain, before any pixel is read. */
#include "frame/format.h"
#include "frame/frame.h"

camsieve_format frame_pixel_format(const camsieve_frame *frame)
{
    return frame->image.format == CAMSIEVE_FORMAT_JPEG ? frame->jpeg.format : frame->image.format;
}

void camsieve_frame_set_turn(camsieve_frame *frame, unsigned steps)
{
    frame->turn = steps;
}

camsieve_shape camsieve_frame_shape(const camsieve_frame *frame)
{
    struct image stored = frame->image;
    stored.format = frame_pixel_format(frame);
    return upright_shape(&stored, frame->turn);
}
