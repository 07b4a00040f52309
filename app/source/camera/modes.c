#include "source/camera/modes.h"

#include "camsieve_private.h"
#include "v4l2/format.h"

#include <glib.h>
#include <libavutil/avstring.h>
#include <libavutil/common.h>
#include <libavutil/rational.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DISTINCT_MODES = 512, MAX_FPS = 1000, MAX_DENOMINATOR = 1000000 };

#define MIN_FPS 0.01

bool modes_parse(const char *text, struct mode *wanted)
{
    *wanted = (struct mode){0};
    if (av_strcasecmp(text, "auto") == 0)
        return true;
    char *end;
    const long width = strtol(text, &end, 10);
    const long height = av_tolower(*end) == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (camsieve_check_size(width, height) != CAMSIEVE_OK)
        return false;
    wanted->width = (int)width;
    wanted->height = (int)height;
    if (*end != '@')
        return !*end;

    /* Not strtod(), which expects a comma in many locales. */
    const double fps = g_ascii_strtod(end + 1, &end);
    if (*end || !(fps >= MIN_FPS && fps <= MAX_FPS))
        return false;
    const AVRational rate = av_d2q(fps, MAX_DENOMINATOR);
    wanted->rate = (struct rate){rate.num, rate.den};
    return true;
}

void modes_name(const struct mode *mode, char text[MODE_TEXT_SIZE])
{
    char fps[G_ASCII_DTOSTR_BUF_SIZE];
    text[0] = '\0';
    if (mode->width)
        av_strlcatf(text, MODE_TEXT_SIZE, "%dx%d", mode->width, mode->height);
    if (mode->width && mode->rate.frames)
        av_strlcatf(text, MODE_TEXT_SIZE, "@%s",
                    g_ascii_formatd(fps, sizeof fps, "%.4g", mode_fps(mode)));
}

/* Of a camera that is left to videoio, we do not know which modes it will read. */
static bool is_usable(const struct mode_list *list, const struct mode *usual,
                      const struct mode *mode)
{
    return !usual || (mode_is_readable(list, mode) &&
                      (format_is_grey(usual->fourcc) || !format_is_grey(mode->fourcc)));
}

bool modes_offer(const struct mode_list *list, const struct mode *wanted)
{
    const struct mode *usual = mode_choose(list, &(struct mode){0});
    for (int i = 0; i < list->count; i++)
        if (is_usable(list, usual, &list->modes[i]) && mode_satisfies(&list->modes[i], wanted))
            return true;
    return false;
}

static int largest_first(const void *first, const void *second)
{
    const struct mode *a = first, *b = second;
    const int by_area = FFDIFFSIGN((int64_t)b->width * b->height, (int64_t)a->width * a->height);
    if (by_area || a->width != b->width)
        return by_area ? by_area : b->width - a->width;
    return FFDIFFSIGN(mode_fps(b), mode_fps(a));
}

static int list_distinct(const struct mode_list *list, struct mode distinct[MAX_DISTINCT_MODES])
{
    const struct mode *usual = mode_choose(list, &(struct mode){0});
    int count = 0;
    for (int i = 0; i < list->count && count < MAX_DISTINCT_MODES; i++) {
        int twin = 0;
        while (twin < count && largest_first(&distinct[twin], &list->modes[i]) != 0)
            twin++;
        if (twin == count && is_usable(list, usual, &list->modes[i]))
            distinct[count++] = list->modes[i];
    }
    qsort(distinct, count, sizeof *distinct, largest_first);
    return count;
}

/* Returns how many there would be with room for all. */
static int name_fastest(const struct mode modes[], int count, int rates_of_a_size,
                        char texts[MAX_LISTED_MODES][MODE_TEXT_SIZE])
{
    int named = 0;
    for (int i = 0, place = 0; i < count; i++) {
        const bool is_same_size =
            i > 0 && modes[i].width == modes[i - 1].width && modes[i].height == modes[i - 1].height;
        place = is_same_size ? place + 1 : 0;
        if (place < rates_of_a_size && named++ < MAX_LISTED_MODES)
            modes_name(&modes[i], texts[named - 1]);
    }
    return named;
}

int modes_summarise(const struct mode_list *list, char texts[MAX_LISTED_MODES][MODE_TEXT_SIZE])
{
    struct mode distinct[MAX_DISTINCT_MODES];
    const int count = list_distinct(list, distinct);
    int rates_of_a_size = MAX_LISTED_MODES, named;
    do
        named = name_fastest(distinct, count, rates_of_a_size--, texts);
    while (named > MAX_LISTED_MODES && rates_of_a_size > 0);
    return FFMIN(named, MAX_LISTED_MODES);
}
