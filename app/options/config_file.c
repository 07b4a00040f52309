/* inih tells a setting from a wrong line, and finds its key. But as distributions build it, it cuts
 * lines at 200 bytes and section names at 49, and takes an indented line for more of the one
 * above. So it is fed trimmed lines, and values and section names are taken from the whole line.
 */
#include "options/config_file.h"

#include "base/shortage.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define BLANKS " \t"

enum { MAX_BYTES = 1 << 20, MAX_ENTRIES = 2048 };

struct reader {
    struct config_file *file;
    char *line, *rest;
    int line_number;
    const char *section;
    bool line_is_taken; /* it became an entry, or had nothing in it */
    bool failed;        /* and a message has said why */
};

bool config_refuse(const struct config_file *file, int line, const char *format, ...)
{
    char cause[MESSAGE_HELD_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    message("%s:%d: %s", file->path, line, cause);
    return false;
}

static bool refuse_line(struct reader *reader, const char *cause)
{
    reader->failed = true;
    reader->line_is_taken = false;
    return config_refuse(reader->file, reader->line_number, "%s", cause);
}

static char *trim(char *text)
{
    text += strspn(text, BLANKS);
    size_t length = strlen(text);
    while (length > 0 && isblank((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text;
}

static bool is_blank_or_comment(const char *text)
{
    return strchr(";#", text[strspn(text, BLANKS)]);
}

static bool add_entry(struct reader *reader, char *key, const char *value)
{
    struct config_file *file = reader->file;
    if (file->count == MAX_ENTRIES)
        return refuse_line(reader, "the limit is 2048 settings and sections");
    char *copy = value ? strdup(value) : NULL;
    if (value && !copy)
        return refuse_line(reader, shortage_note());
    file->entries[file->count++] =
        (struct config_entry){reader->section, key, copy, reader->line_number};
    reader->line_is_taken = true;
    return true;
}

static bool take_section(struct reader *reader)
{
    char *end = strchr(reader->line, ']');
    while (end && !is_blank_or_comment(end + 1)) /* a camera's name may hold brackets */
        end = strchr(end + 1, ']');
    if (!end)
        return refuse_line(reader, "a section's name stands alone on its line, between [ and ]");
    *end = '\0';
    reader->section = trim(reader->line + 1);
    return add_entry(reader, NULL, NULL);
}

/* `text` is what follows the key's separator. These two return NULL after a message. */
static char *quoted_value(struct reader *reader, char *text)
{
    char *end = strchr(text + 1, *text);
    if (!end || !is_blank_or_comment(end + 1)) {
        refuse_line(reader, "a value that begins with a quotation mark must end at the next one");
        return NULL;
    }
    *end = '\0';
    return text + 1;
}

static char *bare_value(struct reader *reader, char *text)
{
    char last_mark = '=';
    for (char *at = text; *at; at++) {
        bool follows_blank = at > text && isblank((unsigned char)at[-1]);
        if (follows_blank && (*at == ';' || (*at == '#' && strchr(BLANKS "#", at[1])))) {
            *at = '\0';
            break;
        }
        if (follows_blank && *at == '#' && !strchr("=:", last_mark)) { /* else it is a colour */
            refuse_line(reader, "this # may begin a comment or belong to the value; put a space "
                                "after it, or the value in quotation marks");
            return NULL;
        }
        if (!isblank((unsigned char)*at))
            last_mark = *at;
    }
    return trim(text);
}

static int take_setting(void *context, const char *section, const char *key, const char *start)
{
    (void)section;
    (void)start;
    struct reader *reader = context;
    if (!*key)
        return false;
    char *text = strpbrk(reader->line + strlen(key), "=:") + 1;
    reader->line[strlen(key)] = '\0';
    char *first = text + strspn(text, BLANKS);
    const char *value =
        *first == '"' || *first == '\'' ? quoted_value(reader, first) : bare_value(reader, text);
    return value && add_entry(reader, reader->line, value);
}

static void cut_line(struct reader *reader)
{
    char *line = reader->rest, *end = line + strcspn(line, "\r\n");
    reader->rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    /* Files that were joined have a mark in the middle. */
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    reader->line = trim(line);
    reader->line_number++;
    reader->line_is_taken = is_blank_or_comment(reader->line);
}

/* Text from a web page has them, and no other message would let them be seen. */
static bool has_no_break_space(const char *line)
{
    const char *found = strstr(line, NO_BREAK_SPACE);
    return found && found < line + strcspn(line, "\"';#");
}

/* inih's fgets. It ends the file at the first fault, so that there is one message. */
static char *next_setting(char *buffer, int size, void *context)
{
    struct reader *reader = context;
    while (reader->line_is_taken && *reader->rest) {
        cut_line(reader);
        if (has_no_break_space(reader->line)) {
            refuse_line(reader, "the line has a no-break space (U+00A0); type a plain one, or put "
                                "a file name that has one in quotation marks");
        } else if (*reader->line == '[') {
            take_section(reader);
        } else if (!reader->line_is_taken) {
            snprintf(buffer, (size_t)size, "%.*s\n", size - 3, reader->line);
            return buffer;
        }
    }
    return NULL;
}

static bool parse(struct config_file *file)
{
    struct reader reader = {.file = file, .rest = file->text, .section = "", .line_is_taken = true};
    int status = ini_parse_stream(next_setting, &reader, take_setting, &reader);
    if (status < 0)
        return refuse_line(&reader, shortage_note());
    if (!reader.line_is_taken && !reader.failed)
        return config_refuse(file, reader.line_number,
                             "'%.60s' is not KEY = VALUE, a [section] or a comment; each stands "
                             "on one line, and a flag is set by = true",
                             reader.line);
    return !reader.failed;
}

/* NULL, or what is wrong. */
static const char *read_text(struct config_file *file, FILE *stream)
{
    file->text = calloc(MAX_BYTES + 1, 1);
    file->entries = calloc(MAX_ENTRIES, sizeof *file->entries);
    if (!file->text || !file->entries)
        return shortage_note();
    size_t size = fread(file->text, 1, MAX_BYTES, stream);
    if (ferror(stream))
        return strerror(errno);
    if (size == MAX_BYTES)
        return "it is beyond the limit of 1 MiB";
    return strlen(file->text) < size ? "it has zero bytes, as UTF-16 does; save it as UTF-8" : NULL;
}

bool config_file_read(struct config_file *file, const char *path)
{
    *file = (struct config_file){.path = path};
    FILE *stream = fopen(path, "re");
    if (!stream && (errno == ENOENT || errno == ENOTDIR))
        return true;
    const char *problem = stream            ? read_text(file, stream)
                          : errno == ENOMEM ? shortage_note()
                                            : strerror(errno);
    if (stream)
        fclose(stream);
    if (problem)
        message("cannot read %s: %s; --no-config runs without it", path, problem);
    return !problem && parse(file);
}

void config_file_free(struct config_file *file)
{
    for (int i = 0; i < file->count; i++)
        free(file->entries[i].value);
    free(file->entries);
    free(file->text);
    *file = (struct config_file){0};
}
