#include "source/camera/adjust.h"

#include "base/message.h"
#include "base/suggest.h"

#include <inttypes.h>
#include <libavutil/avstring.h>
#include <string.h>

enum { LIST_BYTES = 4096 };

static bool is_writable(const struct control *control)
{
    return !(control->about.flags & V4L2_CTRL_FLAG_READ_ONLY);
}

static bool is_mode(const struct control *control)
{
    return control->about.type == V4L2_CTRL_TYPE_BOOLEAN || control_is_menu(control);
}

/* ---- Checking ---- */

static void refuse_name(int fd, const char *path, const char *name)
{
    char names[LIST_BYTES] = "";
    struct suggestion nearest = {.typed = name};
    for (struct control control = {0}; control_next(fd, &control);) {
        if (is_writable(&control)) {
            av_strlcatf(names, sizeof names, "%s%s", names[0] ? ", " : "", control.name);
            suggestion_offer(&nearest, control.name);
        }
    }
    if (names[0])
        message("camera %s has no control '%s' to set%s It has: %s", path, name,
                suggestion_question(&nearest, "."), names);
    else
        message("camera %s has no control '%s' to set, nor any other; leave it out", path, name);
}

static void refuse_value(int fd, const char *path, const struct control *control, const char *text)
{
    char values[LIST_BYTES] = "";
    FILE *out = fmemopen(values, sizeof values - 1, "w");
    if (out) {
        control_print_values(fd, control, out);
        fclose(out);
    }
    message("control %s of camera %s cannot be '%s'; it takes %s", control->name, path, text,
            values);
}

static bool find(int fd, const char *name, struct control *control)
{
    while (control_next(fd, control))
        if (is_writable(control) && strcmp(control->name, name) == 0)
            return true;
    return false;
}

bool adjust_add(struct adjustments *adjustments, int fd, const char *path, const char *text)
{
    const size_t name_length = strcspn(text, "=");
    const char *value = text + name_length + (text[name_length] == '=');
    char name[2 * CONTROL_NAME_BYTES];
    control_spell(text, name_length, name, sizeof name);

    struct adjustment wanted = {0};
    if (!find(fd, name, &wanted.control)) {
        refuse_name(fd, path, name);
        return false;
    }
    if (!control_parse(fd, &wanted.control, value, &wanted.value)) {
        refuse_value(fd, path, &wanted.control, value);
        return false;
    }
    int place = 0;
    while (place < adjustments->count &&
           adjustments->list[place].control.about.id != wanted.control.about.id)
        place++;
    adjustments->list[place] = wanted;
    adjustments->count += place == adjustments->count;
    return true;
}

/* ---- Setting ---- */

static void explain_inactive(int fd, const char *path, const struct control *inactive)
{
    char modes[LIST_BYTES] = "";
    for (struct control control = {0}; control_next(fd, &control);)
        if (is_mode(&control) && strstr(control.name, "auto"))
            av_strlcatf(modes, sizeof modes, "%s%s", modes[0] ? " or " : "", control.name);
    message("control %s of camera %s has no effect while an automatic mode governs it; turn %s off "
            "with another --control",
            inactive->name, path, modes[0] ? modes : "that");
}

static void set(const struct adjustment *wanted, int fd, const char *path, bool reports)
{
    const struct control *control = &wanted->control;
    int64_t value = wanted->value;
    const int error = control_set(fd, control, &value);
    if (!reports)
        return;
    if (control_is_inactive(fd, control))
        explain_inactive(fd, path, control);
    else if (error)
        message("camera %s refuses %s=%" PRId64 ": %s; an automatic mode may have to be off first",
                path, control->name, wanted->value, strerror(error));
    else if (value != wanted->value)
        message("camera %s rounds %s=%" PRId64 " to %" PRId64, path, control->name, wanted->value,
                value);
}

enum phase { AUTOMATIC_MODES, OTHER_MODES, VALUES, BUTTONS, PHASE_COUNT };

static enum phase phase_of(const struct control *control)
{
    if (is_mode(control))
        return strstr(control->name, "auto") ? AUTOMATIC_MODES : OTHER_MODES;
    return control->about.type == V4L2_CTRL_TYPE_BUTTON ? BUTTONS : VALUES;
}

void adjust_apply(struct adjustments *adjustments, int fd, const char *path)
{
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        for (int i = 0; i < adjustments->count; i++)
            if (phase_of(&adjustments->list[i].control) == phase)
                set(&adjustments->list[i], fd, path, !adjustments->were_applied);
    adjustments->were_applied = true;
}
