#include "cli/camera_list.h"

#include "base/json.h"
#include "source/camera/diagnose.h"
#include "v4l2/control.h"
#include "v4l2/format.h"
#include "v4l2/identity.h"
#include "v4l2/mode.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

struct camera_entry {
    struct node node;
    struct identity identity;
    struct fault problem; /* empty if the camera can be used */
    int fd;
    struct mode_list list;
    const struct mode *usual; /* what is chosen without -s and -r */
};

/* A device that we may not open is listed too: it may be the camera that is being looked for. */
static bool entry_open(int number, struct camera_entry *entry)
{
    char path[PATH_MAX];
    if (node_number_is_virtual(number))
        return false;
    *entry = (struct camera_entry){0};
    node_path(number, path);
    node_describe(path, &entry->node);
    if (!node_is_real_camera(&entry->node) && entry->node.error != EACCES)
        return false;
    identity_read(path, &entry->identity);
    diagnose_node(&entry->node, &entry->problem);
    entry->fd = node_open(path);
    const struct mode any_mode = {0};
    if (!mode_enumerate(entry->fd, &any_mode, &entry->list))
        fault_no_memory(&entry->problem);
    entry->usual = mode_choose(&entry->list, &any_mode);
    return true;
}

static void entry_close(struct camera_entry *entry)
{
    if (entry->fd >= 0)
        close(entry->fd);
    free(entry->list.modes);
}

/* ---- JSON ---- */

static json_t *text_or_null(const char *text)
{
    return text[0] ? json_from_text(text) : json_null();
}

static json_t *modes_json(const struct camera_entry *entry)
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
            "direct", pixel_format_rank(mode->fourcc) >= 0,
            "default", mode == entry->usual));
        /* clang-format on */
    }
    return modes;
}

static json_t *menu_json(int fd, const struct control *control)
{
    if (!control_is_menu(control))
        return json_null();
    json_t *menu = json_array();
    char name[CONTROL_NAME_BYTES];
    for (int64_t index = control->about.minimum; index <= control->about.maximum; index++)
        if (control_menu_entry(fd, control, index, name))
            json_append(&menu, json_pack("{s:I, s:s}", "value", (json_int_t)index, "name", name));
    return menu;
}

static json_t *controls_json(int fd)
{
    json_t *controls = json_array();
    for (struct control control = {0}; control_next(fd, &control);) {
        const struct v4l2_query_ext_ctrl *about = &control.about;
        int64_t value;
        const bool has_value = control_get(fd, &control, &value) == 0;
        /* clang-format off */
        json_append(&controls, json_pack("{s:s, s:s, s:o, s:I, s:I, s:I, s:I, s:b, s:b, s:o}",
            "name", control.name,
            "type", control_kind(&control),
            "value", has_value ? json_integer(value) : json_null(),
            "default", (json_int_t)about->default_value,
            "min", (json_int_t)about->minimum,
            "max", (json_int_t)about->maximum,
            "step", (json_int_t)about->step,
            "inactive", !!(about->flags & V4L2_CTRL_FLAG_INACTIVE),
            "read_only", !!(about->flags & V4L2_CTRL_FLAG_READ_ONLY),
            "menu", menu_json(fd, &control)));
        /* clang-format on */
    }
    return controls;
}

static json_t *entry_json(const struct camera_entry *entry)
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
        "controls", controls_json(entry->fd));
    /* clang-format on */
}

json_t *camera_list_json(void)
{
    json_t *cameras = json_array();
    int numbers[MAX_NODES];
    for (int i = 0, count = node_numbers(numbers); i < count; i++) {
        struct camera_entry entry;
        if (entry_open(numbers[i], &entry)) {
            json_append(&cameras, entry_json(&entry));
            entry_close(&entry);
        }
    }
    return cameras;
}

/* ---- Text ---- */

static bool differ_in_rate_only(const struct mode *a, const struct mode *b)
{
    return a->fourcc == b->fourcc && a->width == b->width && a->height == b->height;
}

/* A line for each format and size. */
static void print_modes(const struct camera_entry *entry)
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
                   pixel_format_rank(mode->fourcc) < 0 ? " (not by direct capture)" : "");
    }
}

static void print_controls(int fd)
{
    for (struct control control = {0}; control_next(fd, &control);) {
        int64_t value;
        printf("       %-32s ", control.name);
        if (control_get(fd, &control, &value) == 0)
            printf("%" PRId64 " of ", value);
        control_print_values(fd, &control, stdout);
        printf("%s%s\n", control.about.flags & V4L2_CTRL_FLAG_INACTIVE ? "; inactive" : "",
               control.about.flags & V4L2_CTRL_FLAG_READ_ONLY ? "; read-only" : "");
    }
}

static void print_entry(const struct camera_entry *entry)
{
    const struct node *node = &entry->node;
    printf("  %s: %s%s\n", node->path, node->name, node->is_infrared ? " (infrared or grey)" : "");
    if (entry->problem.text[0])
        printf("     cannot be used: %s\n", entry->problem.text);
    if (node->error)
        return;
    printf("     driver %s, at %s\n", node->driver, node->bus);
    if (entry->identity.serial[0])
        printf("     serial number %s\n", entry->identity.serial);
    printf("     modes (* is the default)\n");
    print_modes(entry);
    printf("     %s\n", control_next(entry->fd, &(struct control){0}) ? "controls" : "no controls");
    print_controls(entry->fd);
}

void camera_list_print(void)
{
    printf("Cameras:\n");
    int numbers[MAX_NODES], listed = 0;
    for (int i = 0, count = node_numbers(numbers); i < count; i++) {
        struct camera_entry entry;
        if (entry_open(numbers[i], &entry)) {
            print_entry(&entry);
            entry_close(&entry);
            listed++;
        }
    }
    if (listed == 0)
        printf("  none\n");
}
