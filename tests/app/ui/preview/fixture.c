#include "fixture.h"

#include "source/file/picture_reader.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct disk disk;

static void wait_if_slow(const char *path)
{
    if (!strstr(path, "slow"))
        return;
    disk.waiting++;
    while (disk.is_slow)
        wait_until_ns(-1, clock_now_ns() + NS_PER_MS);
    disk.waiting--;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap prescribes these names */
__typeof__(picture_read) __real_picture_read, __wrap_picture_read;
DIR *__real_opendir(const char *path);
DIR *__wrap_opendir(const char *path);

camsieve_status __wrap_picture_read(void *user, const char *path, camsieve_frame **frame,
                                    char *problem, size_t size)
{
    disk.pictures_read++;
    wait_if_slow(path);
    return __real_picture_read(user, path, frame, problem, size);
}

DIR *__wrap_opendir(const char *path)
{
    wait_if_slow(path);
    return __real_opendir(path);
}
/* NOLINTEND(bugprone-reserved-identifier) */

int home_enter(void **state)
{
    char home[PATH_MAX];
    disk.pictures_read = 0;
    return scratch_folder_enter(state) || !getcwd(home, sizeof home) ||
           setenv("HOME", home, true) || unsetenv("XDG_CONFIG_HOME");
}

int home_leave(void **state)
{
    disk.is_slow = false;
    AWAIT(disk.waiting == 0);
    return scratch_folder_leave(state);
}

static FILE *create(const char *path)
{
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    return file;
}

void write_text(const char *path, const char *text)
{
    FILE *file = create(path);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

void write_picture(const char *path, int width, int height, uint32_t colour)
{
    FILE *file = create(path);
    fprintf(file, "P6\n%d %d\n255\n", width, height);
    for (int i = 0; i < 3 * width * height; i++)
        fputc((int)(colour >> (16 - i % 3 * 8) & 0xff), file);
    assert_int_equal(fclose(file), 0);
}

void write_video(const char *path, int width, int height, int level)
{
    FILE *file = create(path);
    fprintf(file, "YUV4MPEG2 W%d H%d F30:1 Ip A1:1 Cmono XCOLORRANGE=FULL\n", width, height);
    for (int frame = 0; frame < 3; frame++) {
        fputs("FRAME\n", file);
        for (int i = 0; i < width * height; i++)
            fputc(frame ? 0 : level, file);
    }
    assert_int_equal(fclose(file), 0);
}

uint32_t colour_at(const struct bitmap *bitmap, int x, int y)
{
    assert_non_null(bitmap);
    const uint8_t *bgr = bitmap_at(bitmap, x, y);
    return (uint32_t)(bgr[2] << 16 | bgr[1] << 8 | bgr[0]);
}
