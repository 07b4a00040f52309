#include "v4l2/control.h"

#include "v4l2/node.h"

#include <errno.h>
#include <inttypes.h>
#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>

/* Standard controls lie in a small group in each class. Makers' own come after the classes. */
enum { IDS_IN_A_GROUP = 0x100, CLASS_STEP = 0x10000, END_OF_CLASSES = 0xa60000 };

static bool is_word_character(char c)
{
    return av_isdigit(c) || (av_tolower(c) >= 'a' && av_tolower(c) <= 'z');
}

void control_spell(const char *text, size_t length, char *name, size_t size)
{
    name[0] = '\0';
    for (size_t i = 0; i < length && text[i]; i++)
        if (is_word_character(text[i]))
            av_strlcatf(name, size, "%s%c", name[0] && !is_word_character(text[i - 1]) ? "_" : "",
                        av_tolower(text[i]));
}

const char *control_kind(const struct control *control)
{
    switch (control->about.type) {
    case V4L2_CTRL_TYPE_INTEGER:
    case V4L2_CTRL_TYPE_INTEGER64:
        return "integer";
    case V4L2_CTRL_TYPE_BOOLEAN:
        return "boolean";
    case V4L2_CTRL_TYPE_MENU:
    case V4L2_CTRL_TYPE_INTEGER_MENU:
        return "menu";
    case V4L2_CTRL_TYPE_BITMASK:
        return "bitmask";
    case V4L2_CTRL_TYPE_BUTTON:
        return "button";
    default:
        return NULL;
    }
}

bool control_is_menu(const struct control *control)
{
    return control->about.type == V4L2_CTRL_TYPE_MENU ||
           control->about.type == V4L2_CTRL_TYPE_INTEGER_MENU;
}

static bool query(int fd, uint32_t id, struct v4l2_query_ext_ctrl *about)
{
    *about = (struct v4l2_query_ext_ctrl){.id = id};
    return node_ioctl(fd, VIDIOC_QUERY_EXT_CTRL, about) == 0;
}

static bool query_among(int fd, uint32_t first_id, struct v4l2_query_ext_ctrl *about)
{
    for (uint32_t id = first_id; id < first_id + IDS_IN_A_GROUP; id++)
        if (query(fd, id, about))
            return true;
    return false;
}

/* uvcvideo asks the camera about each control. If that fails, the error names no control to go on
 * from, and may look like the end of the list. So then each likely id is tried: those that follow,
 * and those of the later classes. An id that the camera lacks costs it nothing. */
static bool query_after(int fd, uint32_t last_id, struct v4l2_query_ext_ctrl *about)
{
    if (query(fd, last_id | V4L2_CTRL_FLAG_NEXT_CTRL, about) || query_among(fd, last_id + 1, about))
        return true;
    for (uint32_t base = V4L2_CID_BASE; base < END_OF_CLASSES; base += CLASS_STEP)
        if (base > last_id && query_among(fd, base, about))
            return true;
    return last_id < END_OF_CLASSES && query(fd, END_OF_CLASSES | V4L2_CTRL_FLAG_NEXT_CTRL, about);
}

bool control_next(int fd, struct control *control)
{
    struct v4l2_query_ext_ctrl *about = &control->about;
    for (;;) {
        const uint32_t last_id = about->id;
        if (!query_after(fd, last_id, about) || about->id <= last_id)
            return false;
        if (control_kind(control) &&
            !(about->flags & (V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_HAS_PAYLOAD))) {
            control_spell(about->name, sizeof about->name, control->name, sizeof control->name);
            return true;
        }
    }
}

bool control_menu_entry(int fd, const struct control *control, int64_t index,
                        char name[CONTROL_NAME_BYTES])
{
    struct v4l2_querymenu entry = {.id = control->about.id, .index = (uint32_t)index};
    if (node_ioctl(fd, VIDIOC_QUERYMENU, &entry) != 0)
        return false;
    if (control->about.type == V4L2_CTRL_TYPE_MENU)
        control_spell((const char *)entry.name, sizeof entry.name, name, CONTROL_NAME_BYTES);
    else
        snprintf(name, CONTROL_NAME_BYTES, "%lld", (long long)entry.value);
    return true;
}

void control_print_values(int fd, const struct control *control, FILE *out)
{
    const struct v4l2_query_ext_ctrl *about = &control->about;
    if (control_is_menu(control)) {
        const char *separator = "";
        char name[CONTROL_NAME_BYTES];
        for (int64_t index = about->minimum; index <= about->maximum; index++) {
            if (control_menu_entry(fd, control, index, name)) {
                fprintf(out, "%s%" PRId64 " (%s)", separator, index, name);
                separator = ", ";
            }
        }
    } else if (about->type == V4L2_CTRL_TYPE_BOOLEAN) {
        fputs("0 (off), 1 (on)", out);
    } else if (about->type == V4L2_CTRL_TYPE_BUTTON) {
        fputs("1 (press)", out);
    } else if (about->type == V4L2_CTRL_TYPE_BITMASK) {
        fprintf(out, "the bits of %#llx", about->maximum);
    } else {
        fprintf(out, "%lld to %lld", about->minimum, about->maximum);
        if (about->step > 1)
            fprintf(out, " in steps of %llu", about->step);
    }
}

/* A leading zero does not mean octal. */
static bool parse_number(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, strcasestr(text, "0x") ? 16 : 10);
    return end != text && !errno && !end[strspn(end, " \t")];
}

static bool is_valid(int fd, const struct control *control, int64_t value)
{
    const struct v4l2_query_ext_ctrl *about = &control->about;
    char name[CONTROL_NAME_BYTES];
    if (about->type == V4L2_CTRL_TYPE_BUTTON)
        return value == 1;
    if (about->type == V4L2_CTRL_TYPE_BITMASK)
        return !(value & ~about->maximum);
    return value >= about->minimum && value <= about->maximum &&
           (!control_is_menu(control) || control_menu_entry(fd, control, value, name));
}

static bool find_menu_entry(int fd, const struct control *control, const char *word, int64_t *value)
{
    int matches = 0;
    for (int64_t index = control->about.minimum; index <= control->about.maximum; index++) {
        char name[CONTROL_NAME_BYTES];
        const char *rest;
        if (!control_menu_entry(fd, control, index, name) || !av_strstart(name, word, &rest) ||
            (*rest && *rest != '_'))
            continue;
        *value = index;
        if (!*rest)
            return true;
        matches++;
    }
    return matches == 1;
}

bool control_parse(int fd, const struct control *control, const char *text, int64_t *value)
{
    const bool is_number = parse_number(text, value);
    if (is_number && is_valid(fd, control, *value))
        return true;
    if (is_number && *value < 0)
        return false;

    char word[2 * CONTROL_NAME_BYTES];
    control_spell(text, strlen(text), word, sizeof word);
    if (control_is_menu(control))
        return find_menu_entry(fd, control, word, value);
    if (control->about.type == V4L2_CTRL_TYPE_BUTTON) {
        *value = 1;
        return strcmp(word, "press") == 0;
    }
    *value = av_match_name(word, "on,true,yes");
    return control->about.type == V4L2_CTRL_TYPE_BOOLEAN &&
           (*value || av_match_name(word, "off,false,no"));
}

static int exchange(int fd, unsigned long request, const struct control *control, int64_t *value)
{
    const bool is_wide = control->about.type == V4L2_CTRL_TYPE_INTEGER64;
    struct v4l2_ext_control one = {.id = control->about.id};
    if (is_wide)
        one.value64 = *value;
    else
        one.value = (int32_t)*value;
    struct v4l2_ext_controls all = {.which = V4L2_CTRL_WHICH_CUR_VAL, .count = 1, .controls = &one};
    const int error = node_ioctl(fd, request, &all);
    if (control->about.type == V4L2_CTRL_TYPE_BITMASK)
        *value = (uint32_t)one.value;
    else if (control->about.type != V4L2_CTRL_TYPE_BUTTON)
        *value = is_wide ? one.value64 : one.value;
    return error;
}

int control_get(int fd, const struct control *control, int64_t *value)
{
    *value = 0;
    return exchange(fd, VIDIOC_G_EXT_CTRLS, control, value);
}

int control_set(int fd, const struct control *control, int64_t *value)
{
    return exchange(fd, VIDIOC_S_EXT_CTRLS, control, value);
}

bool control_is_inactive(int fd, const struct control *control)
{
    struct v4l2_query_ext_ctrl now;
    return query(fd, control->about.id, &now) && now.flags & V4L2_CTRL_FLAG_INACTIVE;
}
