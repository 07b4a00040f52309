/* The model of a file chooser: one folder at a time, with thumbnails of the files in view.
 * For the main thread. No call waits for the file system: other threads do the reading.
 */
#ifndef APP_UI_PREVIEW_BROWSER_H
#define APP_UI_PREVIEW_BROWSER_H

#include "media/bitmap.h"
#include "ui/preview/folder.h"

enum {
    BROWSER_MAX_THUMBNAILS = 64, /* that are kept; those furthest from the view go first */
    BROWSER_MAX_SIDE = 512,      /* of a thumbnail */
};

struct browser;

/* `kinds` are the wanted entry_kinds. `start` is a folder, a file whose folder is meant, or NULL
 * for the first place. NULL after a message. */
struct browser *browser_create(unsigned kinds, const char *start);
void browser_free(struct browser *browser); /* accepts NULL */

/* Go to another folder, such as an entry's path, a place's or the parent. The path is copied. */
void browser_open(struct browser *browser, const char *path);

/* The entries whose thumbnails are wanted, and the room that each must fit in. A new folder starts
 * with none in view. */
void browser_set_in_view(struct browser *browser, int first, int count, struct size room);

/* Call it at each turn of the main loop. True if the chooser should be painted again. */
bool browser_update(struct browser *browser);

/* When browser_update() is due. -1 for never. */
int browser_timeout_ms(const struct browser *browser);

/* What follows is valid until the next browser_update() or browser_open(). */

/* Never NULL. While it is being read, it has no entries, and the path and places of the last. */
const struct folder *browser_folder(const struct browser *browser);
bool browser_is_reading(const struct browser *browser);

/* BGR, in the picture's own shape; a video's first frame. NULL while there is none. */
const struct bitmap *browser_thumbnail(const struct browser *browser, int index);

/* Why an entry's thumbnail could not be made. Otherwise NULL. */
const char *browser_problem(const struct browser *browser, int index);

#endif
