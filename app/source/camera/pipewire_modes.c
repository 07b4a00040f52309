/* The modes in a PipeWire camera's SPA_PARAM_EnumFormat. */
#include "camsieve_private.h"
#include "pipewire/camera_format.h"
#include "source/camera/pipewire_camera.h"

#include <spa/param/video/format-utils.h>

enum { MAX_VALUES = 64, MAX_MODES = 4096 };

struct enumeration {
    const struct mode *wanted;
    struct mode_list *list;
    bool lacks_memory;
};

/* What a property may be. For a range: the default, the least, the greatest, and perhaps a step. */
struct choice {
    const void *values;
    uint32_t count; /* 0 if the property is missing, or of another type */
    bool is_range;
};

static struct choice choice_of(const struct spa_pod *format, uint32_t key, uint32_t type,
                               size_t value_bytes)
{
    const struct spa_pod_prop *property = spa_pod_find_prop(format, NULL, key);
    uint32_t count = 0, kind = SPA_CHOICE_None;
    const struct spa_pod *first =
        property ? spa_pod_get_values(&property->value, &count, &kind) : NULL;
    if (!first || first->type != type || first->size != value_bytes)
        return (struct choice){0};
    const bool is_range = (kind == SPA_CHOICE_Range || kind == SPA_CHOICE_Step) && count >= 3;
    return (struct choice){SPA_POD_BODY_CONST(first), SPA_MIN(count, MAX_VALUES), is_range};
}

static bool is_on_scale(uint32_t value, uint32_t least, uint32_t greatest, uint32_t step)
{
    return value >= least && value <= greatest && (value - least) % SPA_MAX(step, 1u) == 0;
}

static int list_sizes(struct choice choice, const struct mode *wanted,
                      struct spa_rectangle sizes[MAX_VALUES])
{
    const struct spa_rectangle *values = choice.values;
    int count = 0;
    for (uint32_t i = 0; i < (choice.is_range ? 1 : choice.count); i++)
        sizes[count++] = values[i];
    if (!choice.is_range)
        return count;
    const struct spa_rectangle step = choice.count > 3 ? values[3] : SPA_RECTANGLE(1, 1);
    const struct spa_rectangle tried[] = {
        {640, 480}, {1280, 720}, {1920, 1080}, values[2], {wanted->width, wanted->height}};
    for (size_t i = 0; i < SPA_N_ELEMENTS(tried); i++)
        if (is_on_scale(tried[i].width, values[1].width, values[2].width, step.width) &&
            is_on_scale(tried[i].height, values[1].height, values[2].height, step.height))
            sizes[count++] = tried[i];
    return count;
}

static double fps_of(struct spa_fraction rate)
{
    return rate.denom ? (double)rate.num / rate.denom : 0;
}

static int list_rates(struct choice choice, const struct mode *wanted,
                      struct spa_fraction rates[MAX_VALUES])
{
    const struct spa_fraction *values = choice.values;
    const struct spa_fraction tried[] = {{30, 1}, {wanted->rate.frames, wanted->rate.seconds}};
    int count = 0;
    for (uint32_t i = 0; i < (choice.is_range ? 1 : choice.count); i++)
        rates[count++] = values[i];
    for (size_t i = 0; choice.is_range && i < SPA_N_ELEMENTS(tried); i++)
        if (tried[i].num && fps_of(tried[i]) >= fps_of(values[1]) &&
            fps_of(tried[i]) <= fps_of(values[2]))
            rates[count++] = tried[i];
    if (!count)
        rates[count++] = SPA_FRACTION(0, 1);
    return count;
}

static void add_format(struct enumeration *search, const struct spa_pod *format, uint32_t fourcc)
{
    struct spa_rectangle sizes[MAX_VALUES];
    struct spa_fraction rates[MAX_VALUES];
    const int size_count =
        list_sizes(choice_of(format, SPA_FORMAT_VIDEO_size, SPA_TYPE_Rectangle, sizeof *sizes),
                   search->wanted, sizes);
    const int rate_count =
        list_rates(choice_of(format, SPA_FORMAT_VIDEO_framerate, SPA_TYPE_Fraction, sizeof *rates),
                   search->wanted, rates);
    for (int i = 0; fourcc && i < size_count; i++) {
        if (camsieve_check_size(sizes[i].width, sizes[i].height) != CAMSIEVE_OK)
            continue;
        for (int j = 0; j < rate_count && search->list->count < MAX_MODES; j++) {
            const struct mode mode = {fourcc, (int)sizes[i].width, (int)sizes[i].height,
                                      camera_format_rate(rates[j].num, rates[j].denom)};
            search->lacks_memory |= !mode_list_add(search->list, mode);
        }
    }
}

/* A format with a modifier lies in a GPU's memory. */
static void take_format(void *user, const struct spa_pod *format)
{
    uint32_t type, subtype;
    if (spa_format_parse(format, &type, &subtype) < 0 || type != SPA_MEDIA_TYPE_video ||
        spa_pod_find_prop(format, NULL, SPA_FORMAT_VIDEO_modifier))
        return;
    if (subtype != SPA_MEDIA_SUBTYPE_raw) {
        add_format(user, format, camera_format_fourcc(subtype, 0));
        return;
    }
    const struct choice raw =
        choice_of(format, SPA_FORMAT_VIDEO_format, SPA_TYPE_Id, sizeof(uint32_t));
    for (uint32_t i = 0; i < raw.count; i++)
        add_format(user, format, camera_format_fourcc(subtype, ((const uint32_t *)raw.values)[i]));
}

bool pipewire_read_modes(struct pipewire_cameras *cameras, uint64_t instance,
                         const struct mode *wanted, struct mode_list *list, struct fault *fault)
{
    *list = (struct mode_list){.rank = camera_format_rank};
    struct enumeration search = {wanted, .list = list};
    if (!pipewire_cameras_query(cameras, instance, SPA_PARAM_EnumFormat, take_format, &search,
                                fault))
        return false;
    if (search.lacks_memory)
        fault_no_memory(fault);
    return !search.lacks_memory;
}
