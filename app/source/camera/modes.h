/* Modes as a user names them: by size and rate, in whichever format. */
#ifndef APP_SOURCE_CAMERA_MODES_H
#define APP_SOURCE_CAMERA_MODES_H

#include "source/camera_info.h"
#include "v4l2/mode.h"

enum { MODE_TEXT_SIZE = sizeof((struct camera_info *)0)->mode };

/* "1280x720@30", "1280x720", or "auto" for a mode of zeros. */
bool modes_parse(const char *text, struct mode *wanted);

/* The other way; empty for a mode without a size. */
void modes_name(const struct mode *mode, char text[MODE_TEXT_SIZE]);

/* Whether asking for this mode will get it. */
bool modes_offer(const struct mode_list *list, const struct mode *wanted);

/* Those on offer, the largest and fastest first; returns their count. Where there are too many,
 * slow rates are left out before any size is. */
int modes_summarise(const struct mode_list *list, char texts[MAX_LISTED_MODES][MODE_TEXT_SIZE]);

#endif
