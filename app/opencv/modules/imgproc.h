/* Scaling for display: fast, and no one-pixel line vanishes. */
#ifndef APP_OPENCV_MODULES_IMGPROC_H
#define APP_OPENCV_MODULES_IMGPROC_H

#include "media/bitmap.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Holds scratch memory, which grows to the largest job and is then reused. */
struct scaler;

struct scaler *scaler_create(void);         /* NULL without memory */
void scaler_destroy(struct scaler *scaler); /* accepts NULL */

/* Fill `to` with `from`, which has no more channels than it. False without memory. */
bool scaler_run(struct scaler *scaler, const struct bitmap *from, const struct bitmap *to);

#ifdef __cplusplus
}
#endif

#endif
