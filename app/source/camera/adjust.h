/* The controls that the user has asked of one camera: checked once, and set whenever it is opened.
 * No other control is touched.
 */
#ifndef APP_SOURCE_CAMERA_ADJUST_H
#define APP_SOURCE_CAMERA_ADJUST_H

#include "source/source.h"
#include "v4l2/control.h"

/* Start with it zeroed. */
struct adjustments {
    struct adjustment {
        struct control control;
        int64_t value;
    } list[2 * MAX_CONTROLS];
    int count;
    bool were_applied;
};

/* Add NAME=VALUE, in place of an earlier value for that control. False after a message that lists
 * the valid names or values. `path` is for messages. */
bool adjust_add(struct adjustments *adjustments, int fd, const char *path, const char *text);

/* Modes are set before the values that they govern. The first call says what did not take effect.
 */
void adjust_apply(struct adjustments *adjustments, int fd, const char *path);

#endif
