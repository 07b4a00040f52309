/* JPEGs laid end to end have no container, so FFmpeg splits them at their start markers. Where it
 * misses one, two frames share a packet, and a decoder would quietly show one of them.
 */
#ifndef APP_SOURCE_FILE_JPEG_STREAM_H
#define APP_SOURCE_FILE_JPEG_STREAM_H

#include <libavcodec/packet.h>
#include <stdbool.h>

/* Whether the packet holds the remains of a second frame. If they come first, they are cut off. */
bool jpeg_stream_find_remains(AVPacket *packet);

#endif
