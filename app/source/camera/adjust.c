#include "source/camera/adjust.h"

#include "base/message.h"
#include "base/suggest.h"
#include "source/camera/link.h"

#include <inttypes.h>
#include <libavutil/avstring.h>
#include <string.h>

enum { LIST_BYTES = 4096, PROBLEM_BYTES = 2 * LIST_BYTES };

static bool is_writable(const struct control *control)
{
    return !(control->about.flags & V4L2_CTRL_FLAG_READ_ONLY);
}

static bool is_mode(const struct v4l2_query_ext_ctrl *about)
{
    return about->type == V4L2_CTRL_TYPE_BOOLEAN || control_is_menu(about);
}

/* ---- Checking. Each of these appends to the problem ---- */

static void refuse_name(const struct link *link, const char *name, char *problem, size_t size)
{
    char names[LIST_BYTES] = "";
    struct suggestion nearest = {.typed = name};
    for (int i = 0; i < link->controls.count; i++) {
        const struct control *control = &link->controls.controls[i];
        if (is_writable(control)) {
            av_strlcatf(names, sizeof names, "%s%s", names[0] ? ", " : "", control->name);
            suggestion_offer(&nearest, control->name);
        }
    }
    av_strlcatf(problem, size, "camera %s has no control '%s' to set", link->node.path, name);
    if (names[0])
        av_strlcatf(problem, size, "%s It has: %s", suggestion_question(&nearest, "."), names);
    else
        av_strlcat(problem, ", nor any other; leave it out", size);
}

static void refuse_value(const struct link *link, const struct control *control, const char *text,
                         char *problem, size_t size)
{
    char values[LIST_BYTES] = "";
    FILE *out = fmemopen(values, sizeof values - 1, "w");
    if (out) {
        control_print_values(control, out);
        fclose(out);
    }
    av_strlcatf(problem, size, "control %s of camera %s cannot be '%s'; it takes %s", control->name,
                link->node.path, text, values);
}

static bool parse(const struct link *link, const char *text, struct adjustment *wanted,
                  char *problem, size_t size)
{
    const size_t name_length = strcspn(text, "=");
    const char *value = text + name_length + (text[name_length] == '=');
    char name[2 * CONTROL_NAME_BYTES];
    control_spell(text, name_length, name, sizeof name);
    for (int i = 0; i < link->controls.count; i++) {
        const struct control *control = &link->controls.controls[i];
        if (!is_writable(control) || strcmp(control->name, name) != 0)
            continue;
        wanted->about = control->about;
        memcpy(wanted->name, control->name, sizeof wanted->name);
        if (control_parse(control, value, &wanted->value))
            return true;
        refuse_value(link, control, value, problem, size);
        return false;
    }
    refuse_name(link, name, problem, size);
    return false;
}

static bool is_inactive(const struct link *link, const struct adjustment *wanted)
{
    const struct control *control = control_list_find(&link->controls, wanted->about.id);
    return control && control->about.flags & V4L2_CTRL_FLAG_INACTIVE;
}

static void explain_inactive(const struct link *link, const struct adjustment *wanted,
                             char *problem, size_t size)
{
    char modes[LIST_BYTES] = "";
    for (int i = 0; i < link->controls.count; i++) {
        const struct control *control = &link->controls.controls[i];
        if (is_mode(&control->about) && strstr(control->name, "auto"))
            av_strlcatf(modes, sizeof modes, "%s%s", modes[0] ? " or " : "", control->name);
    }
    av_strlcatf(
        problem, size,
        "control %s of camera %s has no effect while an automatic mode governs it; turn %s off %s",
        wanted->name, link->node.path, modes[0] ? modes : "that",
        wanted->origin == FROM_COMMAND ? "first" : "with another --control");
}

static void explain_error(const struct link *link, const struct adjustment *wanted, int error,
                          char *problem, size_t size)
{
    av_strlcatf(problem, size,
                "camera %s refuses %s=%" PRId64 ": %s; an automatic mode may have to be off first",
                link->node.path, wanted->name, wanted->value, strerror(error));
}

/* ---- Keeping ---- */

const struct adjustment *adjust_find(const struct adjustments *adjustments, uint32_t id)
{
    for (int i = 0; i < adjustments->count; i++)
        if (adjustments->list[i].about.id == id)
            return &adjustments->list[i];
    return NULL;
}

/* In place of an earlier value for that control. There is room for more than any camera has. */
static void keep(struct adjustments *adjustments, const struct adjustment *wanted)
{
    const struct adjustment *earlier = adjust_find(adjustments, wanted->about.id);
    if (earlier)
        adjustments->list[earlier - adjustments->list] = *wanted;
    else if (adjustments->count < MAX_ADJUSTMENTS)
        adjustments->list[adjustments->count++] = *wanted;
}

static bool add_all(struct link *link, const char *const texts[], int count, enum origin origin)
{
    bool takes_all = true;
    for (int i = 0; i < count; i++) {
        char problem[PROBLEM_BYTES] = "";
        struct adjustment wanted = {.origin = origin};
        const bool is_valid = parse(link, texts[i], &wanted, problem, sizeof problem);
        if (is_valid)
            keep(&link->adjustments, &wanted);
        else if (origin != FROM_MEMORY)
            message("%s", problem);
        takes_all &= is_valid;
    }
    return takes_all;
}

bool adjust_gather(struct link *link, const struct remembered_camera *remembered)
{
    const struct source_config *config = link->finder->config;
    const struct node *node = &link->node;
    const char *saved[MAX_CONTROLS];
    const int saved_count =
        config->camera_controls
            ? config->camera_controls(config->camera_controls_user, node->name,
                                      link->identity.serial, node->path, saved, MAX_CONTROLS)
            : 0;
    /* A saved control that has gone stale is worth a message, but must not lock its user out. */
    add_all(link, saved, saved_count, FROM_SETTINGS);
    add_all(link, remembered->controls, remembered->control_count, FROM_MEMORY);
    return add_all(link, config->controls, config->control_count, FROM_OPTION);
}

/* ---- Setting ---- */

enum phase { AUTOMATIC_MODES, OTHER_MODES, VALUES, BUTTONS, PHASE_COUNT };

static enum phase phase_of(const struct adjustment *wanted)
{
    if (is_mode(&wanted->about))
        return strstr(wanted->name, "auto") ? AUTOMATIC_MODES : OTHER_MODES;
    return wanted->about.type == V4L2_CTRL_TYPE_BUTTON ? BUTTONS : VALUES;
}

struct outcome {
    int error;
    int64_t value;
};

static struct outcome set(struct link *link, const struct adjustment *wanted)
{
    int64_t value = wanted->value;
    const int error = link->driver->set_control(link, &wanted->about, &value);
    return (struct outcome){error, value};
}

static void report(const struct link *link, const struct adjustment *wanted, struct outcome outcome)
{
    char problem[PROBLEM_BYTES] = "";
    if (is_inactive(link, wanted))
        explain_inactive(link, wanted, problem, sizeof problem);
    else if (outcome.error)
        explain_error(link, wanted, outcome.error, problem, sizeof problem);
    else if (outcome.value != wanted->value)
        message("camera %s rounds %s=%" PRId64 " to %" PRId64, link->node.path, wanted->name,
                wanted->value, outcome.value);
    if (problem[0])
        message("%s", problem);
}

void adjust_apply(struct link *link)
{
    struct adjustments *adjustments = &link->adjustments;
    struct outcome outcomes[MAX_ADJUSTMENTS] = {0};
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
        for (int i = 0; i < adjustments->count; i++)
            if (phase_of(&adjustments->list[i]) == phase)
                outcomes[i] = set(link, &adjustments->list[i]);
    link_read_controls(link);
    for (int i = 0; i < adjustments->count && !adjustments->were_applied; i++)
        if (adjustments->list[i].origin != FROM_MEMORY)
            report(link, &adjustments->list[i], outcomes[i]);
    adjustments->were_applied = true;
}

bool adjust_now(struct link *link, const char *text, char *refusal, size_t size)
{
    struct adjustment wanted = {.origin = FROM_COMMAND};
    refusal[0] = '\0';
    if (!parse(link, text, &wanted, refusal, size))
        return false;
    /* A camera that has only slept so far lacks the modes that were asked of it. And another
     * program may have turned one off. */
    if (!link->adjustments.were_applied)
        adjust_apply(link);
    else if (is_inactive(link, &wanted))
        link_read_controls(link);
    if (is_inactive(link, &wanted)) {
        explain_inactive(link, &wanted, refusal, size);
        return false;
    }
    const struct outcome outcome = set(link, &wanted);
    if (outcome.error) {
        explain_error(link, &wanted, outcome.error, refusal, size);
        return false;
    }
    wanted.value = outcome.value;
    if (phase_of(&wanted) != BUTTONS)
        keep(&link->adjustments, &wanted);
    /* A slider is being dragged, and changes no other control. */
    if (phase_of(&wanted) != VALUES)
        link_read_controls(link);
    return true;
}
