/* Files for the tests of previews, and a disk that can be slow. */
#ifndef TESTS_APP_UI_PREVIEW_FIXTURE_H
#define TESTS_APP_UI_PREVIEW_FIXTURE_H

#include "app/support/outputs.h"
#include "media/bitmap.h"

#include <stdatomic.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Reading a picture or a folder whose path has "slow" in it waits while `is_slow` is set. */
struct disk {
    atomic_bool is_slow;
    atomic_int waiting, pictures_read;
};
extern struct disk disk;

/* A cmocka fixture: a scratch folder that is also the user's home, and a quick disk. */
int home_enter(void **state);
int home_leave(void **state);

void write_text(const char *path, const char *text);

/* All of one colour (0xRRGGBB). It is a PPM whatever its name, as files are known by contents. */
void write_picture(const char *path, int width, int height, uint32_t colour);

/* A grey Y4M whose first frame has this level, and whose other two are black. */
void write_video(const char *path, int width, int height, int level);

/* 0xRRGGBB. */
uint32_t colour_at(const struct bitmap *bitmap, int x, int y);

#endif
