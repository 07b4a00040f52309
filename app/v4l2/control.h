/* A camera's controls, under the names that v4l2-ctl gives them. */
#ifndef APP_V4L2_CONTROL_H
#define APP_V4L2_CONTROL_H

#include <linux/videodev2.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { CONTROL_NAME_BYTES = 33 };

struct control {
    struct v4l2_query_ext_ctrl about;
    char name[CONTROL_NAME_BYTES];
};

/* Lower case, with one `_` between words: "Gain, Automatic" becomes "gain_automatic". */
void control_spell(const char *text, size_t length, char *name, size_t size);

/* Step to the next control that holds a single number, or is a button. Start with it zeroed. One
 * that the camera fails to describe is passed over. */
bool control_next(int fd, struct control *control);

/* "integer", "boolean", "menu", "bitmask" or "button". */
const char *control_kind(const struct control *control);
bool control_is_menu(const struct control *control);

/* False where a menu has no entry at that index. */
bool control_menu_entry(int fd, const struct control *control, int64_t index,
                        char name[CONTROL_NAME_BYTES]);

/* The valid values, in words. */
void control_print_values(int fd, const struct control *control, FILE *out);

/* A valid number; on or off; a menu's entry, or a beginning that only one entry has. */
bool control_parse(int fd, const struct control *control, const char *text, int64_t *value);

/* 0, or errno. Afterwards *value is what the driver holds, which it may have rounded. */
int control_get(int fd, const struct control *control, int64_t *value);
int control_set(int fd, const struct control *control, int64_t *value);

/* Whether an automatic mode overrides it at this moment. */
bool control_is_inactive(int fd, const struct control *control);

#endif
