#include "source/camera/report.h"

#include "source/camera/modes.h"

#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <stdlib.h>
#include <string.h>

/* The draft is zeroed before it is written, padding too, so equal reports have equal bytes. */
static void publish(struct report *report)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c) */
    if (memcmp(&report->draft, &report->published, sizeof report->draft) == 0)
        return;
    report->draft.version++;
    pthread_mutex_lock(&report->lock);
    memcpy(&report->published, &report->draft, sizeof report->draft);
    pthread_mutex_unlock(&report->lock);
}

void report_copy(struct report *report, struct camera_info *info)
{
    pthread_mutex_lock(&report->lock);
    if (info->version != report->published.version)
        *info = report->published;
    pthread_mutex_unlock(&report->lock);
}

void report_survey(struct report *report, struct finder *finder)
{
    struct camera_info *info = &report->draft;
    memset(info->cameras, 0, sizeof info->cameras);
    info->camera_count = finder_list(finder, info->cameras, MAX_LISTED_CAMERAS);
    publish(report);
}

/* ---- Controls ---- */

static bool is_chosen(const struct link *link, const struct control *control)
{
    const struct adjustment *wanted = adjust_find(&link->adjustments, control->about.id);
    return wanted && wanted->origin != FROM_SETTINGS &&
           control->about.type != V4L2_CTRL_TYPE_BUTTON;
}

/* A camera that has only slept does not hold the wanted value yet, and some never say what they
 * hold. */
static int64_t value_of(const struct link *link, const struct control *control)
{
    const struct adjustment *wanted = adjust_find(&link->adjustments, control->about.id);
    if (wanted &&
        (is_chosen(link, control) || !link->adjustments.were_applied || !control->has_value))
        return wanted->value;
    return control->has_value ? control->value : control->about.default_value;
}

static enum control_widget widget_for(const struct v4l2_query_ext_ctrl *about)
{
    if (about->type == V4L2_CTRL_TYPE_BOOLEAN)
        return CONTROL_SWITCH;
    if (about->type == V4L2_CTRL_TYPE_BUTTON)
        return CONTROL_BUTTON;
    return control_is_menu(about) ? CONTROL_MENU : CONTROL_SLIDER;
}

static void describe_control(const struct link *link, const struct control *control,
                             struct camera_control *to)
{
    const struct v4l2_query_ext_ctrl *about = &control->about;
    av_strlcpy(to->name, control->name, sizeof to->name);
    memcpy(to->title, about->name, sizeof about->name);
    to->widget = widget_for(about);
    to->minimum = about->minimum;
    to->maximum = about->maximum;
    to->step = FFMAX((int64_t)about->step, 1);
    to->usual = about->default_value;
    to->value = value_of(link, control);
    to->is_inactive = about->flags & V4L2_CTRL_FLAG_INACTIVE;
    to->is_chosen = is_chosen(link, control);
    to->entry_count = FFMIN(control->entry_count, MAX_MENU_ENTRIES);
    for (int i = 0; i < to->entry_count; i++) {
        to->entries[i].value = control->entries[i].value;
        av_strlcpy(to->entries[i].title, control->entries[i].title, sizeof to->entries[i].title);
    }
}

/* Where there are too many, the chosen ones keep their places, since they are to be remembered. */
static void describe_controls(const struct link *link, struct camera_info *info)
{
    const struct control_list *list = &link->controls;
    int spare = MAX_LISTED_CONTROLS;
    for (int i = 0; i < list->count; i++)
        spare -= is_chosen(link, &list->controls[i]);
    for (int i = 0; i < list->count && info->control_count < MAX_LISTED_CONTROLS; i++) {
        const struct control *control = &list->controls[i];
        const bool has_widget = !(control->about.flags & V4L2_CTRL_FLAG_READ_ONLY) &&
                                control->about.type != V4L2_CTRL_TYPE_BITMASK;
        if (is_chosen(link, control) || (has_widget && spare-- > 0))
            describe_control(link, control, &info->controls[info->control_count++]);
    }
}

/* ---- The camera ---- */

/* An option may ask for a mode that is only near to one of the camera's. */
static const struct mode *chosen_mode(const struct link *link)
{
    const struct mode *wanted = &link->wanted;
    const bool is_exact =
        wanted->width ? mode_satisfies(&link->mode, wanted) : !wanted->rate.frames;
    return is_exact ? wanted : &link->mode;
}

static void forget_camera(struct camera_info *info)
{
    const unsigned version = info->version;
    const int camera_count = info->camera_count;
    struct camera_entry cameras[MAX_LISTED_CAMERAS];
    memcpy(cameras, info->cameras, sizeof cameras);
    memset(info, 0, sizeof *info);
    memcpy(info->cameras, cameras, sizeof cameras);
    info->camera_count = camera_count;
    info->version = version;
}

void report_camera(struct report *report, const struct link *link)
{
    struct camera_info *info = &report->draft;
    char device[PATH_MAX];
    forget_camera(info);
    /* As the survey calls it, though the input may be a link in /dev/v4l. */
    const bool is_resolved =
        !finder_is_pipewire(link->node.path) && realpath(link->node.path, device);
    av_strlcpy(info->current.id, is_resolved ? device : link->node.path, sizeof info->current.id);
    av_strlcpy(info->current.name, link->node.name, sizeof info->current.name);
    av_strlcpy(info->lasting_id, link->lasting_id, sizeof info->lasting_id);
    modes_name(&link->mode, info->mode);
    modes_name(chosen_mode(link), info->chosen_mode);
    info->mode_count = modes_summarise(&link->modes, info->modes);
    describe_controls(link, info);
    publish(report);
}
