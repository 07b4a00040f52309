/* The host's share of decoding on the GPU: a JPEG becomes a packet, which crosses the bus whole.
 * It holds the lookup tables, the list of segments, and their bits.
 */
#ifndef GPU_JPEG_PACKET_H
#define GPU_JPEG_PACKET_H

#include "ops/jpeg_scan.h"

enum { JPEG_READ_AHEAD_BYTES = 128 }; /* must be readable after a JPEG's last byte */

/* The most that the packet of a JPEG of `size` bytes can take. */
size_t jpeg_packet_room(const struct jpeg_description *description, size_t size);

/* Write the packet, and fill in *scan but for its pointers. Returns the packet's size, or 0 if the
 * markers are not as the header promises. `packet` must be aligned as malloc()'s memory is. */
size_t jpeg_packet_write(const struct jpeg_description *description, const uint8_t *data,
                         size_t size, uint8_t *packet, struct jpeg_scan *scan);

/* Point the scan at its packet, or at a copy of it. */
void jpeg_packet_place(struct jpeg_scan *scan, const uint8_t *packet);

#endif
