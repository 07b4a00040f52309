#include "cli/camera_list.h"

#include "base/json.h"
#include "source/camera/diagnose.h"
#include "source/camera/pipewire_camera.h"
#include "source/camera/pipewire_finder.h"
#include "v4l2/format.h"
#include "v4l2/identity.h"

#include <errno.h>
#include <inttypes.h>
#include <libavutil/avstring.h>
#include <stdlib.h>
#include <unistd.h>

struct listed_camera {
    struct node node;
    struct identity identity;
    struct fault problem; /* empty if the camera can be used */
    struct mode_list list;
    const struct mode *usual; /* what is chosen without -s and -r */
    struct control_list controls;
};

typedef void camera_visitor(const struct listed_camera *entry, void *user);

static const struct mode any_mode;

static void visit_and_free(struct listed_camera *entry, camera_visitor *visit, void *user)
{
    entry->usual = mode_choose(&entry->list, &any_mode);
    visit(entry, user);
    free(entry->list.modes);
    free(entry->controls.controls);
}

/* A device that we may not open is listed too: it may be the camera that is being looked for. */
static bool read_device(int number, struct listed_camera *entry)
{
    char path[PATH_MAX];
    if (node_number_is_virtual(number))
        return false;
    node_path(number, path);
    node_describe(path, &entry->node);
    if (!node_is_real_camera(&entry->node) && entry->node.error != EACCES)
        return false;
    identity_read(path, &entry->identity);
    diagnose_node(&entry->node, &entry->problem);
    const int fd = node_open(path);
    if (fd < 0)
        return true;
    if (!mode_enumerate(fd, &any_mode, &entry->list) || !control_enumerate(fd, &entry->controls))
        fault_no_memory(&entry->problem);
    close(fd);
    return true;
}

/* Each of these two returns how many cameras there were. */
static int visit_devices(camera_visitor *visit, void *user)
{
    int numbers[MAX_NODES], visited = 0;
    for (int i = 0, count = node_numbers(numbers); i < count; i++) {
        struct listed_camera entry = {0};
        if (read_device(numbers[i], &entry)) {
            visit_and_free(&entry, visit, user);
            visited++;
        }
    }
    return visited;
}

static void read_pipewire_camera(struct finder *finder, const struct pipewire_camera *camera,
                                 struct listed_camera *entry)
{
    struct node *node = &entry->node;
    snprintf(node->path, sizeof node->path, PIPEWIRE_PREFIX "%s", camera->name);
    av_strlcpy(node->name, camera->title, sizeof node->name);
    av_strlcpy(node->driver, camera->api, sizeof node->driver);
    av_strlcpy(node->bus, camera->device, sizeof node->bus);
    if (!pipewire_read_modes(finder->pipewire, camera->instance, &any_mode, &entry->list,
                             &entry->problem) ||
        !pipewire_read_controls(finder->pipewire, camera->instance, &entry->controls,
                                &entry->problem))
        return;
    const struct mode *usual = mode_choose(&entry->list, &any_mode);
    node->is_infrared = usual && format_is_grey(usual->fourcc);
    if (!usual)
        fault_set(&entry->problem, PIPEWIRE_UNREADABLE);
}

static int visit_pipewire(camera_visitor *visit, void *user, const char **problem)
{
    static const struct source_config config = {.capture = CAPTURE_PIPEWIRE};
    struct finder finder = {&config, .needs_pipewire = true};
    struct pipewire_camera all[MAX_PIPEWIRE_CAMERAS];
    int visited = 0;
    for (int i = 0, count = pipewire_find_all(&finder, all); i < count; i++) {
        struct listed_camera entry = {0};
        if (all[i].is_own)
            continue;
        read_pipewire_camera(&finder, &all[i], &entry);
        visit_and_free(&entry, visit, user);
        visited++;
    }
    *problem = pipewire_find_problem(&finder);
    finder_free(&finder);
    return visited;
}

/* ---- JSON ---- */

static json_t *text_or_null(const char *text)
{
    return text[0] ? json_from_text(text) : json_null();
}

static json_t *modes_json(const struct listed_camera *entry)
{
    json_t *modes = json_array();
    for (int i = 0; i < entry->list.count; i++) {
        const struct mode *mode = &entry->list.modes[i];
        /* clang-format off */
        json_append(&modes, json_pack("{s:s, s:i, s:i, s:o, s:b, s:b}",
            "format", fourcc_name(mode->fourcc).text,
            "width", mode->width,
            "height", mode->height,
            "fps", mode->rate.frames ? json_real(mode_fps(mode)) : json_null(),
            "direct", mode_is_readable(&entry->list, mode),
            "default", mode == entry->usual));
        /* clang-format on */
    }
    return modes;
}

static json_t *menu_json(const struct control *control)
{
    if (!control_is_menu(&control->about))
        return json_null();
    json_t *menu = json_array();
    for (int i = 0; i < control->entry_count; i++) {
        const struct control_entry *entry = &control->entries[i];
        json_append(
            &menu, json_pack("{s:I, s:s}", "value", (json_int_t)entry->value, "name", entry->name));
    }
    return menu;
}

static json_t *controls_json(const struct control_list *list)
{
    json_t *controls = json_array();
    for (int i = 0; i < list->count; i++) {
        const struct control *control = &list->controls[i];
        const struct v4l2_query_ext_ctrl *about = &control->about;
        /* clang-format off */
        json_append(&controls, json_pack("{s:s, s:s, s:o, s:I, s:I, s:I, s:I, s:b, s:b, s:o}",
            "name", control->name,
            "type", control_kind(about),
            "value", control->has_value ? json_integer(control->value) : json_null(),
            "default", (json_int_t)about->default_value,
            "min", (json_int_t)about->minimum,
            "max", (json_int_t)about->maximum,
            "step", (json_int_t)about->step,
            "inactive", !!(about->flags & V4L2_CTRL_FLAG_INACTIVE),
            "read_only", !!(about->flags & V4L2_CTRL_FLAG_READ_ONLY),
            "menu", menu_json(control)));
        /* clang-format on */
    }
    return controls;
}

static json_t *entry_json(const struct listed_camera *entry)
{
    /* clang-format off */
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:b, s:o, s:o, s:o}",
        "path", json_from_text(entry->node.path),
        "name", text_or_null(entry->node.name),
        "driver", text_or_null(entry->node.driver),
        "bus", text_or_null(entry->node.bus),
        "serial", text_or_null(entry->identity.serial),
        "infrared", entry->node.is_infrared,
        "problem", text_or_null(entry->problem.text),
        "modes", modes_json(entry),
        "controls", controls_json(&entry->controls));
    /* clang-format on */
}

static void append_json(const struct listed_camera *entry, void *cameras)
{
    json_append(cameras, entry_json(entry));
}

json_t *camera_list_json(void)
{
    json_t *cameras = json_array();
    visit_devices(append_json, &cameras);
    return cameras;
}

json_t *camera_list_pipewire_json(const char **problem)
{
    json_t *cameras = json_array();
    visit_pipewire(append_json, &cameras, problem);
    return cameras;
}

/* ---- Text ---- */

static bool differ_in_rate_only(const struct mode *a, const struct mode *b)
{
    return a->fourcc == b->fourcc && a->width == b->width && a->height == b->height;
}

/* A line for each format and size. */
static void print_modes(const struct listed_camera *entry)
{
    const struct mode *modes = entry->list.modes;
    for (int i = 0, count = entry->list.count; i < count; i++) {
        const struct mode *mode = &modes[i];
        if (i > 0 && differ_in_rate_only(mode, mode - 1))
            putchar(',');
        else
            printf("       %-4s %5dx%-5d", fourcc_name(mode->fourcc).text, mode->width,
                   mode->height);
        if (mode->rate.frames)
            printf(" %.4g", mode_fps(mode));
        if (mode == entry->usual)
            putchar('*');
        if (i + 1 == count || !differ_in_rate_only(mode, mode + 1))
            printf("%s%s\n", mode->rate.frames ? " fps" : "",
                   mode_is_readable(&entry->list, mode) ? "" : " (not by direct capture)");
    }
}

static void print_control(const struct control *control)
{
    printf("       %-32s ", control->name);
    if (control->has_value)
        printf("%" PRId64 " of ", control->value);
    control_print_values(control, stdout);
    printf("%s%s\n", control->about.flags & V4L2_CTRL_FLAG_INACTIVE ? "; inactive" : "",
           control->about.flags & V4L2_CTRL_FLAG_READ_ONLY ? "; read-only" : "");
}

static void print_entry(const struct listed_camera *entry, void *unused)
{
    (void)unused;
    const struct node *node = &entry->node;
    printf("  %s: %s%s\n", node->path, node->name, node->is_infrared ? " (infrared or grey)" : "");
    if (entry->problem.text[0])
        printf("     cannot be used: %s\n", entry->problem.text);
    if (node->error)
        return;
    if (node->driver[0])
        printf("     driver %s%s%s\n", node->driver, node->bus[0] ? ", at " : "", node->bus);
    if (entry->identity.serial[0])
        printf("     serial number %s\n", entry->identity.serial);
    printf("     modes (* is the default)\n");
    print_modes(entry);
    printf("     %s\n", entry->controls.count ? "controls" : "no controls");
    for (int i = 0; i < entry->controls.count; i++)
        print_control(&entry->controls.controls[i]);
}

void camera_list_print(void)
{
    printf("Cameras:\n");
    if (visit_devices(print_entry, NULL) == 0)
        printf("  none\n");
    printf("PipeWire's cameras:\n");
    const char *problem;
    if (visit_pipewire(print_entry, NULL, &problem) == 0)
        printf("  none%s%s\n", problem ? ": " : "", problem ? problem : "");
}
