/* The devices of the v4l2loopback driver: finding them, and becoming one's producer. */
#ifndef APP_V4L2_LOOPBACK_H
#define APP_V4L2_LOOPBACK_H

#include "media/rate.h"

#include <linux/videodev2.h>
#include <stdbool.h>

enum { MAX_LOOPBACKS = 64 };

struct loopback {
    char path[32];     /* "/dev/video10" */
    char name[64];     /* as other programs list it */
    int error;         /* errno from opening it, or 0 */
    bool is_in_use;    /* a program feeds it */
    char producer[16]; /* that program's name, where it can be told; else empty */
};

/* Fill `list`, lowest number first, and return the count. It opens no real camera, and may watch a
 * device for a quarter of a second to see whether frames flow. */
int loopback_list(struct loopback list[MAX_LOOPBACKS]);

/* Whether `virtual` would find a device. It prints nothing, and waits only to watch a device that
 * holds a picture but shows no producer, as loopback_list() does. */
bool loopback_has_free(void);

/* Whether -o's argument asks for a virtual camera: "virtual", or any video device. */
bool loopback_is_named(const char *name);

/* Whether the name is `virtual`, which stands for the first free device. */
bool loopback_is_first_free(const char *name);

/* Open the device that `name` asks for, and keep other runs of camsieve off it until it is closed.
 * The descriptor, or -1 after a message. */
int loopback_claim(const char *name, struct loopback *device);

/* Ask for a format and begin the stream. `format` becomes what the device holds, which is the old
 * format whenever a program has kept it open. 0, or errno if it refuses. */
int loopback_start(int fd, struct v4l2_pix_format *format, struct rate rate);

/* Once frames flow: whether it calls itself a camera and nothing else, as Chrome demands. */
bool loopback_is_exclusive(int fd);

#endif
