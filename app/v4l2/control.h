/* A camera's controls, under the names that v4l2-ctl gives them. */
#ifndef APP_V4L2_CONTROL_H
#define APP_V4L2_CONTROL_H

#include <linux/videodev2.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { CONTROL_NAME_BYTES = 33, MAX_CONTROL_ENTRIES = 64 };

/* A control that holds a single number, or is a button, as it was when it was read. */
struct control {
    struct v4l2_query_ext_ctrl about;
    char name[CONTROL_NAME_BYTES];
    bool has_value;
    int64_t value;
    int entry_count; /* of a menu */
    struct control_entry {
        int64_t value;
        char name[CONTROL_NAME_BYTES], title[CONTROL_NAME_BYTES];
    } entries[MAX_CONTROL_ENTRIES];
};

struct control_list {
    struct control *controls;
    int count;
};

/* A control that the camera fails to describe is passed over. False if memory ran out. Free
 * list->controls either way. */
bool control_enumerate(int fd, struct control_list *list);

/* Append a control without a value or entries. NULL if memory ran out. */
struct control *control_list_add(struct control_list *list,
                                 const struct v4l2_query_ext_ctrl *about);

/* NULL if there is none with this id. */
struct control *control_list_find(const struct control_list *list, uint32_t id);

/* Entries beyond MAX_CONTROL_ENTRIES are left out. */
void control_add_entry(struct control *control, int64_t value, const char *title);

/* Lower case, with one `_` between words: "Gain, Automatic" becomes "gain_automatic". */
void control_spell(const char *text, size_t length, char *name, size_t size);

/* "integer", "boolean", "menu", "bitmask" or "button". */
const char *control_kind(const struct v4l2_query_ext_ctrl *about);
bool control_is_menu(const struct v4l2_query_ext_ctrl *about);

/* The valid values, in words. */
void control_print_values(const struct control *control, FILE *out);

/* A valid number; on or off; a menu's entry, or a beginning that only one entry has. */
bool control_parse(const struct control *control, const char *text, int64_t *value);

/* 0, or errno. Afterwards *value is what the driver holds, which it may have rounded. */
int control_set(int fd, const struct v4l2_query_ext_ctrl *about, int64_t *value);

#endif
