#include "source/file/picture_reader.h"

#include "base/message.h"
#include "base/shortage.h"
#include "source/file/file.h"
#include "source/registry/registry.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

/* NULL after a message. */
static camsieve_frame *read_still(const struct source_config *config)
{
    /* Not source_open(): here "0" and "-" are file names. */
    struct source *source = file_source.open(config);
    if (!source)
        return NULL;
    struct timed_frame timed = {0};
    if (source->kind != SOURCE_STILL) {
        message("it is a video; name a still picture, such as a PNG or a JPEG");
    } else if (file_source.read(source, &timed) == SOURCE_FRAME &&
               file_source.read(source, &(struct timed_frame){0}) == SOURCE_FAILED) {
        camsieve_frame_release(timed.frame); /* damage counts only at the end */
        timed.frame = NULL;
    }
    file_source.close(source);
    return timed.frame;
}

/* The engine names the file itself. */
static const char *without_name(const char *text, const char *path)
{
    char start[MESSAGE_HELD_BYTES];
    size_t length = (size_t)snprintf(start, sizeof start, "cannot read %s: ", path);
    return length < sizeof start && strncmp(text, start, length) == 0 ? text + length : text;
}

camsieve_frame *picture_read(const char *path, char *problem, size_t size)
{
    struct stat file;
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode)) { /* a pipe would block the caller */
        snprintf(problem, size, "it is a folder, a pipe or a device; name a picture file");
        return NULL;
    }
    struct source_config config = {.input = path, .threads = 1, .stop_fd = -1};
    camsieve_options options = CAMSIEVE_OPTIONS_INIT;
    options.cpu_only = true;
    options.threads = 1;
    options.max_frames = source_frames_held(config.threads);
    if (camsieve_engine_create(&options, &config.engine) != CAMSIEVE_OK) {
        snprintf(problem, size, "%s", camsieve_last_error());
        errno = ENOMEM;
        return NULL;
    }

    unsigned shortages = shortage_count();
    struct held_message held;
    message_hold(&held);
    camsieve_frame *frame = read_still(&config);
    message_release(&held);
    camsieve_engine_destroy(config.engine);
    if (!frame)
        snprintf(problem, size, "%s", without_name(held.text, path));
    errno = shortage_count() != shortages ? ENOMEM : 0;
    return frame;
}
