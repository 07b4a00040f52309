/* Cameras and a clock that exist only in the test's memory. tests/app/camera.mk has the linker send
 * the program's calls here: those on /dev/videoN and sysfs, the opening of feeds, and all waits.
 * There is no PipeWire: tests/e2e has a real one.
 * Time passes only when the program waits, so minutes take milliseconds.
 */
#ifndef TESTS_APP_SOURCE_CAMERA_FAKE_H
#define TESTS_APP_SOURCE_CAMERA_FAKE_H

#include "camsieve.h"
#include "media/rate.h"

#include <stdbool.h>

/* Declare the fake of a function, and the real one under the name that the linker gives it. */
#define FAKE(name) __typeof__(name) __wrap_##name, __real_##name

enum { FAKE_NUMBERS = 8 };

enum fake_stream {
    STREAM_GOOD,
    STREAM_SILENT,
    STREAM_DAMAGED, /* every frame "is cut short" */
    STREAM_BROKEN,  /* "Input/output error", which opening it again may cure */
    STREAM_FAILED,  /* "out of memory", which nothing cures */
};

/* A test sets the first two groups at any time, and reads the third. */
struct fake_camera {
    const char *name;
    const char *serial; /* or NULL */
    int model, port;
    struct rate rate;    /* 0 frames: it does not say, and sends 10 a second */
    bool is_grey;        /* it offers no colour */
    bool is_virtual;     /* its driver is v4l2loopback */
    bool needs_videoio;  /* direct capture can read none of its formats */
    bool has_brightness; /* its first control, from 0 to 255 */
    bool has_gain;       /* then "Gain, Automatic", which governs "Gain", and the button "Reset" */
    int contrast_error;  /* if not 0, it has a contrast too, whose query fails with this... */
    uint32_t later_id;   /* ...and then the control "Later", with this id */

    enum fake_stream stream;
    int open_error;              /* errno, or 0 */
    bool is_busy;                /* another program streams from it */
    const char *start_fault;     /* why it will not begin to stream, or NULL */
    int fault_width;             /* if not 0, that fault comes only at this width */
    bool is_fixed;               /* it grants 640x480 whatever is asked; else 320x240 too */
    bool is_decoding;            /* its next frame comes even in a pause, as a JPEG's does */
    bool leaves_jpegs;           /* undecoded, as for a GPU, unless proof is needed */
    int driver_drops;            /* reported with the next good frame */
    int64_t age_ns;              /* of each frame's timestamp when the frame arrives */
    int brightness;              /* 128 whenever it is plugged in */
    int gain, gain_is_automatic; /* 0 and 1 then */

    int number;      /* of /dev/videoN */
    int instance;    /* new at each plugging in */
    int64_t gone_ns; /* when its device file goes; INT64_MAX until it is unplugged */
    int starts;      /* how often its lamp has come on */
    int opens;       /* tries, on its device file */
    int proofs;      /* frames that were decoded only because proof was needed */
    int later;       /* that control's value */
    int resets;      /* presses of that button */
    int width;       /* of its last feed */
    bool is_open, is_streaming;
};

extern struct fake_time {
    int64_t now_ns;
    bool is_stopped; /* as if stop_fd were readable */
} fake_time;

/* The camera must outlive the test's teardown. */
void fake_plug(struct fake_camera *camera, int number);

/* Its driver fails at once, and its device file goes after `delay_ms`. */
void fake_unplug(struct fake_camera *camera, int delay_ms);

void fake_unplug_all(void);

/* The camera with this device file, or NULL. */
struct fake_camera *fake_camera_at(const char *path);

/* How many feeds and frames the program has not yet given back. */
int fake_feeds_open(void);
int fake_frames_held(void);

/* The camera that a frame came from, or FAKE_DEMO. */
extern const struct fake_camera FAKE_DEMO[1];
const struct fake_camera *fake_sender(const camsieve_frame *frame);

#endif
