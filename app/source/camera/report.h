/* The camera_info that the capture thread keeps for other threads. */
#ifndef APP_SOURCE_CAMERA_REPORT_H
#define APP_SOURCE_CAMERA_REPORT_H

#include "source/camera/link.h"

#include <pthread.h>

/* Start with it zeroed, and its lock made. */
struct report {
    struct camera_info draft; /* the capture thread's own */
    pthread_mutex_t lock;     /* guards the next, and is held only to copy it */
    struct camera_info published;
};

/* Each publishes a new version if anything has changed. */
void report_camera(struct report *report, const struct link *link);
void report_survey(struct report *report, struct finder *finder);

/* As a driver's describe(). Any thread may call this. */
void report_copy(struct report *report, struct camera_info *info);

#endif
