/* What a published camera offers its readers, and how a frame lies in the buffers that it shares
 * with them. All is limited BT.601, which browsers assume of a camera at any size.
 */
#ifndef APP_PIPEWIRE_PUBLISHER_FORMAT_H
#define APP_PIPEWIRE_PUBLISHER_FORMAT_H

#include "camsieve_private.h"
#include "media/rate.h"

#include <spa/buffer/buffer.h>
#include <spa/pod/builder.h>

enum { MAX_PUBLISHED_PARAMS = 3, PUBLISHED_PARAM_BYTES = 2048, MAX_PUBLISHED_BUFFERS = 16 };

/* The first offer, which a reader that takes any format gets. */
#define PUBLISHED_USUAL_FORMAT CAMSIEVE_FORMAT_YUYV

/* In all of these, both sides of the shape are even. The first two return the count of params. */

/* One for each format that suits the shape's size. */
int published_offers(struct spa_pod_builder *builder, camsieve_shape shape, struct rate rate,
                     const struct spa_pod *params[MAX_PUBLISHED_PARAMS]);

/* What the buffers for this shape must be like. */
int published_buffer_needs(struct spa_pod_builder *builder, camsieve_shape shape,
                           const struct spa_pod *params[MAX_PUBLISHED_PARAMS]);

/* Set the shape's format to the one that was agreed. False if that is none of the offers. */
bool published_read_choice(const struct spa_pod *choice, camsieve_shape *shape);

/* Write a frame of that shape, or black for NULL. False, with the buffer marked as empty, if it is
 * too small or not mapped. */
bool published_fill(struct spa_buffer *buffer, camsieve_shape shape, const camsieve_frame *frame);

#endif
