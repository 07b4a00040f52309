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

const char *control_kind(const struct v4l2_query_ext_ctrl *about)
{
    switch (about->type) {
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

bool control_is_menu(const struct v4l2_query_ext_ctrl *about)
{
    return about->type == V4L2_CTRL_TYPE_MENU || about->type == V4L2_CTRL_TYPE_INTEGER_MENU;
}

struct control *control_list_add(struct control_list *list, const struct v4l2_query_ext_ctrl *about)
{
    struct control *longer = reallocarray(list->controls, list->count + 1, sizeof *longer);
    if (!longer)
        return NULL;
    list->controls = longer;
    struct control *control = &longer[list->count++];
    *control = (struct control){.about = *about};
    control_spell(about->name, sizeof about->name, control->name, sizeof control->name);
    return control;
}

struct control *control_list_find(const struct control_list *list, uint32_t id)
{
    for (int i = 0; i < list->count; i++)
        if (list->controls[i].about.id == id)
            return &list->controls[i];
    return NULL;
}

void control_add_entry(struct control *control, int64_t value, const char *title)
{
    if (control->entry_count == MAX_CONTROL_ENTRIES)
        return;
    struct control_entry *entry = &control->entries[control->entry_count++];
    entry->value = value;
    av_strlcpy(entry->title, title, sizeof entry->title);
    if (control->about.type == V4L2_CTRL_TYPE_MENU)
        control_spell(title, strlen(title), entry->name, sizeof entry->name);
    else
        av_strlcpy(entry->name, title, sizeof entry->name);
}

/* ---- Values in words ---- */

void control_print_values(const struct control *control, FILE *out)
{
    const struct v4l2_query_ext_ctrl *about = &control->about;
    if (control_is_menu(&control->about)) {
        for (int i = 0; i < control->entry_count; i++)
            fprintf(out, "%s%" PRId64 " (%s)", i ? ", " : "", control->entries[i].value,
                    control->entries[i].name);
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

static bool is_valid(const struct control *control, int64_t value)
{
    const struct v4l2_query_ext_ctrl *about = &control->about;
    if (about->type == V4L2_CTRL_TYPE_BUTTON)
        return value == 1;
    if (about->type == V4L2_CTRL_TYPE_BITMASK)
        return !(value & ~about->maximum);
    for (int i = 0; i < control->entry_count; i++)
        if (control->entries[i].value == value)
            return true;
    return !control_is_menu(about) && value >= about->minimum && value <= about->maximum;
}

static bool find_menu_entry(const struct control *control, const char *word, int64_t *value)
{
    int matches = 0;
    for (int i = 0; i < control->entry_count; i++) {
        const char *rest;
        if (!av_strstart(control->entries[i].name, word, &rest) || (*rest && *rest != '_'))
            continue;
        *value = control->entries[i].value;
        if (!*rest)
            return true;
        matches++;
    }
    return matches == 1;
}

bool control_parse(const struct control *control, const char *text, int64_t *value)
{
    const bool is_number = parse_number(text, value);
    if (is_number && is_valid(control, *value))
        return true;
    if (is_number && *value < 0)
        return false;

    char word[2 * CONTROL_NAME_BYTES];
    control_spell(text, strlen(text), word, sizeof word);
    if (control_is_menu(&control->about))
        return find_menu_entry(control, word, value);
    if (control->about.type == V4L2_CTRL_TYPE_BUTTON) {
        *value = 1;
        return strcmp(word, "press") == 0;
    }
    *value = av_match_name(word, "on,true,yes");
    return control->about.type == V4L2_CTRL_TYPE_BOOLEAN &&
           (*value || av_match_name(word, "off,false,no"));
}

/* ---- The driver ---- */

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

static int exchange(int fd, unsigned long request, const struct v4l2_query_ext_ctrl *about,
                    int64_t *value)
{
    const bool is_wide = about->type == V4L2_CTRL_TYPE_INTEGER64;
    struct v4l2_ext_control one = {.id = about->id};
    if (is_wide)
        one.value64 = *value;
    else
        one.value = (int32_t)*value;
    struct v4l2_ext_controls all = {.which = V4L2_CTRL_WHICH_CUR_VAL, .count = 1, .controls = &one};
    const int error = node_ioctl(fd, request, &all);
    if (about->type == V4L2_CTRL_TYPE_BITMASK)
        *value = (uint32_t)one.value;
    else if (about->type != V4L2_CTRL_TYPE_BUTTON)
        *value = is_wide ? one.value64 : one.value;
    return error;
}

int control_set(int fd, const struct v4l2_query_ext_ctrl *about, int64_t *value)
{
    return exchange(fd, VIDIOC_S_EXT_CTRLS, about, value);
}

static void read_menu(int fd, struct control *control)
{
    for (int64_t index = control->about.minimum; index <= control->about.maximum; index++) {
        struct v4l2_querymenu entry = {.id = control->about.id, .index = (uint32_t)index};
        char title[CONTROL_NAME_BYTES];
        if (node_ioctl(fd, VIDIOC_QUERYMENU, &entry) != 0)
            continue;
        if (control->about.type == V4L2_CTRL_TYPE_MENU)
            snprintf(title, sizeof title, "%.32s", (const char *)entry.name);
        else
            snprintf(title, sizeof title, "%lld", (long long)entry.value);
        control_add_entry(control, index, title);
    }
}

bool control_enumerate(int fd, struct control_list *list)
{
    *list = (struct control_list){0};
    struct v4l2_query_ext_ctrl about;
    for (uint32_t last_id = 0; query_after(fd, last_id, &about) && about.id > last_id;
         last_id = about.id) {
        if (!control_kind(&about) ||
            about.flags & (V4L2_CTRL_FLAG_DISABLED | V4L2_CTRL_FLAG_HAS_PAYLOAD))
            continue;
        struct control *control = control_list_add(list, &about);
        if (!control)
            return false;
        control->has_value = exchange(fd, VIDIOC_G_EXT_CTRLS, &about, &control->value) == 0;
        if (control_is_menu(&about))
            read_menu(fd, control);
    }
    return true;
}
