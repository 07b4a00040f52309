/* One task lists the folder, and one at a time reads a thumbnail. So however fast the user scrolls,
 * only one picture is in memory at its full size.
 */
#include "ui/preview/browser.h"

#include "base/message.h"
#include "ui/preview/small_picture.h"
#include "ui/preview/task.h"

#include <libavutil/common.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct listing {
    struct task task;
    char *path; /* or NULL */
    unsigned kinds;
    struct folder folder;
};

struct thumbnail {
    int index; /* of its entry */
    struct size room;
    camsieve_frame *frame; /* or NULL, and the problem says why */
    struct bitmap bitmap;
    char problem[256];
};

struct reading {
    struct task task;
    char path[PATH_MAX];
    struct thumbnail thumbnail;
};

struct browser {
    unsigned kinds;
    struct folder folder;
    struct listing *listing; /* of the next folder, or NULL */
    struct reading *reading; /* or NULL; cancelled if it is for an earlier folder */
    bool has_changed;

    int first, count; /* in view */
    struct size room;
    struct thumbnail thumbnails[BROWSER_MAX_THUMBNAILS];
    int thumbnail_count;
};

/* ---- The tasks ---- */

static void run_listing(struct task *task)
{
    struct listing *listing = (struct listing *)task;
    folder_read(&listing->folder, listing->path, listing->kinds, &task->is_cancelled);
}

static void destroy_listing(struct task *task)
{
    struct listing *listing = (struct listing *)task;
    folder_clear(&listing->folder);
    free(listing->path);
    free(listing);
}

static struct listing *start_listing(const char *path, unsigned kinds)
{
    struct listing *listing = calloc(1, sizeof *listing);
    if (!listing || (path && !(listing->path = strdup(path)))) {
        free(listing);
        return NULL;
    }
    listing->kinds = kinds;
    listing->task.run = run_listing;
    listing->task.destroy = destroy_listing;
    return task_start(&listing->task) ? listing : NULL;
}

static void run_reading(struct task *task)
{
    struct reading *reading = (struct reading *)task;
    struct thumbnail *thumbnail = &reading->thumbnail;
    struct small_picture_request request = {thumbnail->room, &task->is_cancelled};
    if (small_picture_read(&request, reading->path, &thumbnail->frame, thumbnail->problem,
                           sizeof thumbnail->problem) == CAMSIEVE_OK)
        thumbnail->bitmap = bitmap_of(thumbnail->frame);
}

static void destroy_reading(struct task *task)
{
    struct reading *reading = (struct reading *)task;
    camsieve_frame_release(reading->thumbnail.frame);
    free(reading);
}

static struct reading *start_reading(const struct browser *browser, int index)
{
    struct reading *reading = calloc(1, sizeof *reading);
    if (!reading)
        return NULL;
    snprintf(reading->path, sizeof reading->path, "%s", browser->folder.entries[index].path);
    reading->thumbnail = (struct thumbnail){.index = index, .room = browser->room};
    reading->task.run = run_reading;
    reading->task.destroy = destroy_reading;
    return task_start(&reading->task) ? reading : NULL;
}

/* ---- Thumbnails ---- */

/* Its place in the list, or -1. */
static int find_thumbnail(const struct browser *browser, int index)
{
    for (int i = 0; i < browser->thumbnail_count; i++)
        if (browser->thumbnails[i].index == index)
            return i;
    return -1;
}

/* The first entry in view that needs reading, or -1. More than can be kept would push each other
 * out for ever. */
static int next_to_read(const struct browser *browser)
{
    const int end = FFMIN(browser->first + browser->count, browser->folder.count);
    for (int index = browser->first, files = 0; index < end; index++) {
        if (!(browser->folder.entries[index].kind & (ENTRY_PICTURE | ENTRY_VIDEO)))
            continue;
        if (++files > BROWSER_MAX_THUMBNAILS)
            break;
        const int place = find_thumbnail(browser, index);
        if (place < 0 ||
            memcmp(&browser->thumbnails[place].room, &browser->room, sizeof browser->room) != 0)
            return index;
    }
    return -1;
}

/* The greater, the sooner it goes. In view, the last go first, as they are read last. */
static int distance_from_view(const struct browser *browser, int index)
{
    const int after = index - (browser->first + browser->count - 1);
    return index < browser->first ? browser->first - index : after;
}

static void keep_thumbnail(struct browser *browser, const struct thumbnail *thumbnail)
{
    int place = find_thumbnail(browser, thumbnail->index);
    if (place < 0 && browser->thumbnail_count < BROWSER_MAX_THUMBNAILS) {
        place = browser->thumbnail_count++;
    } else if (place < 0) {
        place = 0;
        for (int i = 1; i < browser->thumbnail_count; i++)
            if (distance_from_view(browser, browser->thumbnails[i].index) >
                distance_from_view(browser, browser->thumbnails[place].index))
                place = i;
    }
    camsieve_frame_release(browser->thumbnails[place].frame);
    browser->thumbnails[place] = *thumbnail;
    camsieve_frame_retain(thumbnail->frame);
    browser->has_changed = true;
}

static void drop_thumbnails(struct browser *browser)
{
    for (int i = 0; i < browser->thumbnail_count; i++) {
        camsieve_frame_release(browser->thumbnails[i].frame);
        browser->thumbnails[i].frame = NULL;
    }
    browser->thumbnail_count = 0;
}

static void update_thumbnails(struct browser *browser)
{
    struct reading *reading = browser->reading;
    if (reading && !task_is_done(&reading->task))
        return;
    if (reading && !reading->task.is_cancelled)
        keep_thumbnail(browser, &reading->thumbnail);
    task_release((struct task *)reading);

    const int index = next_to_read(browser);
    browser->reading = index < 0 ? NULL : start_reading(browser, index);
    if (index >= 0 && !browser->reading)
        keep_thumbnail(browser, &(struct thumbnail){index, browser->room, .problem = TASK_PROBLEM});
}

/* ---- The interface ---- */

struct browser *browser_create(unsigned kinds, const char *start)
{
    struct browser *browser = calloc(1, sizeof *browser);
    if (!browser) {
        message("cannot open the file chooser: out of memory");
        return NULL;
    }
    browser->kinds = kinds;
    browser_open(browser, start);
    return browser;
}

void browser_free(struct browser *browser)
{
    if (!browser)
        return;
    task_release((struct task *)browser->listing);
    task_release((struct task *)browser->reading);
    drop_thumbnails(browser);
    folder_clear(&browser->folder);
    free(browser);
}

void browser_open(struct browser *browser, const char *path)
{
    task_release((struct task *)browser->listing);
    browser->listing = start_listing(path, browser->kinds); /* `path` may be an entry's */
    if (browser->reading)
        browser->reading->task.is_cancelled = true;
    drop_thumbnails(browser);
    folder_drop_entries(&browser->folder);
    snprintf(browser->folder.problem, sizeof browser->folder.problem, "%s",
             browser->listing ? "" : TASK_PROBLEM);
    browser->first = browser->count = 0;
    browser->has_changed = true;
}

void browser_set_in_view(struct browser *browser, int first, int count, struct size room)
{
    browser->first = av_clip(first, 0, FOLDER_MAX_ENTRIES);
    browser->count = av_clip(count, 0, FOLDER_MAX_ENTRIES);
    browser->room = (struct size){av_clip(room.width, 1, BROWSER_MAX_SIDE),
                                  av_clip(room.height, 1, BROWSER_MAX_SIDE)};
}

bool browser_update(struct browser *browser)
{
    struct listing *listing = browser->listing;
    if (listing && task_is_done(&listing->task)) {
        folder_clear(&browser->folder);
        browser->folder = listing->folder;
        listing->folder = (struct folder){0};
        task_release(&listing->task);
        browser->listing = NULL;
        browser->has_changed = true;
    }
    update_thumbnails(browser);
    const bool has_changed = browser->has_changed;
    browser->has_changed = false;
    return has_changed;
}

int browser_timeout_ms(const struct browser *browser)
{
    const bool has_work =
        browser->has_changed || browser->listing || browser->reading || next_to_read(browser) >= 0;
    return has_work ? TASK_POLL_MS : -1;
}

const struct folder *browser_folder(const struct browser *browser)
{
    return &browser->folder;
}

bool browser_is_reading(const struct browser *browser)
{
    return browser->listing != NULL;
}

const struct bitmap *browser_thumbnail(const struct browser *browser, int index)
{
    const int place = find_thumbnail(browser, index);
    return place >= 0 && browser->thumbnails[place].frame ? &browser->thumbnails[place].bitmap
                                                          : NULL;
}

const char *browser_problem(const struct browser *browser, int index)
{
    const int place = find_thumbnail(browser, index);
    return place >= 0 && !browser->thumbnails[place].frame ? browser->thumbnails[place].problem
                                                           : NULL;
}
