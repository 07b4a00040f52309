/* The controls that the user has asked of one camera: checked once, and set whenever it is opened.
 * No other control is touched.
 */
#ifndef APP_SOURCE_CAMERA_ADJUST_H
#define APP_SOURCE_CAMERA_ADJUST_H

#include "source/source.h"
#include "v4l2/control.h"

struct link;

enum { MAX_ADJUSTMENTS = 3 * MAX_CONTROLS };

/* Start with it zeroed. */
struct adjustments {
    struct adjustment {
        struct v4l2_query_ext_ctrl about;
        char name[CONTROL_NAME_BYTES];
        int64_t value;
        enum origin { FROM_SETTINGS, FROM_MEMORY, FROM_OPTION, FROM_COMMAND } origin;
    } list[MAX_ADJUSTMENTS];
    int count;
    bool were_applied;
};

/* Take the controls from config.ini, then the remembered ones, then those of --control. False if
 * the camera refuses one of the last: a message has listed the valid names or values. */
bool adjust_gather(struct link *link, const struct remembered_camera *remembered);

/* Set them, modes before the values that they govern, and read the link's controls again. The first
 * call says what did not take effect. */
void adjust_apply(struct link *link);

/* Set NAME=VALUE now, and at each later opening. A button is pressed only now. */
bool adjust_now(struct link *link, const char *text, char *refusal, size_t size);

/* NULL if nothing is asked of the control with this id. */
const struct adjustment *adjust_find(const struct adjustments *adjustments, uint32_t id);

#endif
