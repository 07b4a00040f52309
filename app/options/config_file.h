/* The syntax of config.ini: from its bytes to a list of entries that know their lines. */
#ifndef APP_OPTIONS_CONFIG_FILE_H
#define APP_OPTIONS_CONFIG_FILE_H

#include "base/message.h"
#include "base/status.h"

/* A `key = value` line, or a [section] line, which has neither key nor value. */
struct config_entry {
    const char *section; /* as written; "" before the first */
    char *key;
    char *value; /* without its comment and quotes; on the heap, so it can be replaced */
    int line;
};

struct config_file {
    const char *path;
    char *text; /* the sections and keys point into it */
    struct config_entry *entries;
    int count;
};

/* A file that does not exist has no entries. A failure comes after a message. Free it either way.
 */
enum status config_file_read(struct config_file *file, const char *path);
void config_file_free(struct config_file *file);

/* Say "PATH:LINE: ...", and return STATUS_USAGE. */
enum status config_refuse(const struct config_file *file, int line, const char *format, ...)
    PRINTF_LIKE(3);

/* Say likewise that memory ran out, and return STATUS_FAILED. */
enum status config_lack_memory(const struct config_file *file, int line);

#endif
