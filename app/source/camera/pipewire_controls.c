/* The controls in a PipeWire camera's SPA_PARAM_PropInfo and SPA_PARAM_Props. */
#include "source/camera/pipewire_camera.h"

#include <libavutil/avstring.h>
#include <math.h>
#include <spa/param/param.h>
#include <spa/param/props.h>
#include <spa/pod/builder.h>
#include <spa/pod/parser.h>

/* A float is a whole number of hundredths, and is marked by a flag that no other control has. */
enum { FLOAT_SCALE = 100, IS_FLOAT = V4L2_CTRL_FLAG_SLIDER };

enum { MAX_PROPERTIES = 256 };

struct enumeration {
    struct control_list *list;
    bool lacks_memory;
};

/* Value `index` of a pod, or of the choice that it is. */
static bool read_number(const struct spa_pod *pod, uint32_t index, int64_t *number)
{
    uint32_t count, kind;
    const struct spa_pod *first = spa_pod_get_values(pod, &count, &kind);
    if (index >= count || first->size != sizeof(int32_t))
        return false;
    if (first->type == SPA_TYPE_Float) {
        const double scaled =
            (double)((const float *)SPA_POD_BODY_CONST(first))[index] * FLOAT_SCALE;
        *number = llround(fmax(INT32_MIN, fmin(scaled, INT32_MAX)));
    } else {
        *number = ((const int32_t *)SPA_POD_BODY_CONST(first))[index];
    }
    return first->type == SPA_TYPE_Float || first->type == SPA_TYPE_Int ||
           first->type == SPA_TYPE_Bool;
}

/* False for a property that is no switch, menu or range. */
static bool read_scale(const struct spa_pod *type, bool has_labels,
                       struct v4l2_query_ext_ctrl *about)
{
    uint32_t count, kind;
    const uint32_t value_type = spa_pod_get_values(type, &count, &kind)->type;
    int64_t usual, least = 0, greatest = 1, step = 1;
    if (!read_number(type, 0, &usual))
        return false;
    if (value_type == SPA_TYPE_Bool)
        about->type = V4L2_CTRL_TYPE_BOOLEAN;
    else if (value_type == SPA_TYPE_Int && has_labels)
        about->type = V4L2_CTRL_TYPE_MENU;
    else if ((kind == SPA_CHOICE_Range || kind == SPA_CHOICE_Step) &&
             read_number(type, 1, &least) && read_number(type, 2, &greatest) && least < greatest)
        about->type = V4L2_CTRL_TYPE_INTEGER;
    if (about->type == V4L2_CTRL_TYPE_INTEGER && kind == SPA_CHOICE_Step)
        read_number(type, 3, &step);
    about->flags = value_type == SPA_TYPE_Float ? IS_FLOAT : 0;
    about->default_value = usual;
    about->minimum = least;
    about->maximum = greatest;
    about->step = SPA_MAX(step, 1);
    return about->type;
}

static void read_labels(const struct spa_pod *labels, struct control *control)
{
    struct spa_pod_parser parser;
    struct spa_pod_frame frame;
    int32_t value;
    const char *title;
    spa_pod_parser_pod(&parser, labels);
    if (spa_pod_parser_push_struct(&parser, &frame) < 0)
        return;
    while (spa_pod_parser_get_int(&parser, &value) >= 0 &&
           spa_pod_parser_get_string(&parser, &title) >= 0) {
        const bool is_first = !control->entry_count;
        control->about.minimum = is_first ? value : SPA_MIN(control->about.minimum, value);
        control->about.maximum = is_first ? value : SPA_MAX(control->about.maximum, value);
        control_add_entry(control, value, title);
    }
}

static bool is_of_picture(uint32_t id)
{
    return (id > SPA_PROP_START_Video && id < SPA_PROP_START_Other) || id >= SPA_PROP_START_CUSTOM;
}

static void take_description(void *user, const struct spa_pod *info)
{
    struct enumeration *search = user;
    struct v4l2_query_ext_ctrl about = {0};
    const char *name = NULL, *description = NULL;
    const struct spa_pod *type = NULL, *labels = NULL;
    /* clang-format off */
    const int result = spa_pod_parse_object(info, SPA_TYPE_OBJECT_PropInfo, NULL,
        SPA_PROP_INFO_id, SPA_POD_Id(&about.id),
        SPA_PROP_INFO_name, SPA_POD_OPT_String(&name),
        SPA_PROP_INFO_description, SPA_POD_OPT_String(&description),
        SPA_PROP_INFO_type, SPA_POD_PodChoice(&type),
        SPA_PROP_INFO_labels, SPA_POD_OPT_PodStruct(&labels));
    /* clang-format on */
    if (result < 0 || !type || !(name || description) || !is_of_picture(about.id) ||
        search->list->count == MAX_PROPERTIES || !read_scale(type, labels, &about))
        return;
    av_strlcpy(about.name, description ? description : name, sizeof about.name);
    struct control *control = control_list_add(search->list, &about);
    search->lacks_memory |= !control;
    if (control && control_is_menu(&about))
        read_labels(labels, control);
}

static void take_values(void *user, const struct spa_pod *props)
{
    const struct control_list *list = user;
    for (int i = 0; i < list->count; i++) {
        struct control *control = &list->controls[i];
        const struct spa_pod_prop *property = spa_pod_find_prop(props, NULL, control->about.id);
        if (property)
            control->has_value = read_number(&property->value, 0, &control->value);
    }
}

bool pipewire_read_controls(struct pipewire_cameras *cameras, uint64_t instance,
                            struct control_list *list, struct fault *fault)
{
    *list = (struct control_list){0};
    struct enumeration search = {.list = list};
    if (!pipewire_cameras_query(cameras, instance, SPA_PARAM_PropInfo, take_description, &search,
                                fault))
        return false;
    if (search.lacks_memory) {
        fault_no_memory(fault);
        return false;
    }
    return !list->count ||
           pipewire_cameras_query(cameras, instance, SPA_PARAM_Props, take_values, list, fault);
}

bool pipewire_set_control(struct pipewire_cameras *cameras, uint64_t instance,
                          const struct v4l2_query_ext_ctrl *about, int64_t value)
{
    uint64_t room[16];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(room, sizeof room);
    struct spa_pod_frame object;
    spa_pod_builder_push_object(&builder, &object, SPA_TYPE_OBJECT_Props, SPA_PARAM_Props);
    spa_pod_builder_prop(&builder, about->id, 0);
    if (about->type == V4L2_CTRL_TYPE_BOOLEAN)
        spa_pod_builder_bool(&builder, value);
    else if (about->flags & IS_FLOAT)
        spa_pod_builder_float(&builder, (float)value / FLOAT_SCALE);
    else
        spa_pod_builder_int(&builder, (int32_t)value);
    return pipewire_cameras_set_props(cameras, instance, spa_pod_builder_pop(&builder, &object));
}
