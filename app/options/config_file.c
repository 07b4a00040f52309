#include "options/config_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"
#define BLANKS " \t"

enum { MAX_BYTES = 1 << 20, MAX_ENTRIES = 2048 };

struct parser {
    struct config_file *file;
    int line_number;
    const char *section;
};

enum status config_refuse(const struct config_file *file, int line, const char *format, ...)
{
    char cause[MESSAGE_HELD_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    message("%s:%d: %s", file->path, line, cause);
    return STATUS_USAGE;
}

enum status config_lack_memory(const struct config_file *file, int line)
{
    config_refuse(file, line, "out of memory");
    return STATUS_FAILED;
}

static enum status refuse_line(const struct parser *parser, const char *cause)
{
    return config_refuse(parser->file, parser->line_number, "%s", cause);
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

static enum status add_entry(struct parser *parser, char *key, const char *value)
{
    struct config_file *file = parser->file;
    if (file->count == MAX_ENTRIES)
        return refuse_line(parser, "the limit is 2048 settings and sections");
    char *copy = value ? strdup(value) : NULL;
    if (value && !copy)
        return config_lack_memory(file, parser->line_number);
    file->entries[file->count++] =
        (struct config_entry){parser->section, key, copy, parser->line_number};
    return STATUS_OK;
}

static enum status take_section(struct parser *parser, char *line)
{
    char *end = strchr(line, ']');
    while (end && !is_blank_or_comment(end + 1)) /* a camera's name may hold brackets */
        end = strchr(end + 1, ']');
    if (!end)
        return refuse_line(parser, "a section's name stands alone on its line, between [ and ]");
    *end = '\0';
    parser->section = trim(line + 1);
    return add_entry(parser, NULL, NULL);
}

/* `text` is what follows the key's separator. These two return NULL after a message. */
static char *quoted_value(struct parser *parser, char *text)
{
    char *end = strchr(text + 1, *text);
    if (!end || !is_blank_or_comment(end + 1)) {
        refuse_line(parser, "a value that begins with a quotation mark must end at the next one");
        return NULL;
    }
    *end = '\0';
    return text + 1;
}

static char *bare_value(struct parser *parser, char *text)
{
    char last_mark = '=';
    for (char *at = text; *at; at++) {
        bool follows_blank = at > text && isblank((unsigned char)at[-1]);
        if (follows_blank && (*at == ';' || (*at == '#' && strchr(BLANKS "#", at[1])))) {
            *at = '\0';
            break;
        }
        if (follows_blank && *at == '#' && !strchr("=:", last_mark)) { /* else it is a colour */
            refuse_line(parser, "this # may begin a comment or belong to the value; put a space "
                                "after it, or the value in quotation marks");
            return NULL;
        }
        if (!isblank((unsigned char)*at))
            last_mark = *at;
    }
    return trim(text);
}

/* The first = or : unless a comment begins before it. */
static char *find_separator(char *line)
{
    for (char *at = line; *at && !(isblank((unsigned char)*at) && at[1] == ';'); at++)
        if (*at == '=' || *at == ':')
            return at;
    return NULL;
}

static enum status take_setting(struct parser *parser, char *line)
{
    char *separator = find_separator(line);
    if (!separator || separator == line)
        return config_refuse(parser->file, parser->line_number,
                             "'%.60s' is not KEY = VALUE, a [section] or a comment; each stands "
                             "on one line, and a flag is set by = true",
                             line);
    *separator = '\0';
    char *text = separator + 1, *first = text + strspn(text, BLANKS);
    const char *value =
        *first == '"' || *first == '\'' ? quoted_value(parser, first) : bare_value(parser, text);
    return value ? add_entry(parser, trim(line), value) : STATUS_USAGE;
}

/* The next line, trimmed. *rest moves past it. */
static char *cut_line(char **rest)
{
    char *line = *rest, *end = line + strcspn(line, "\r\n");
    *rest = end + (strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0');
    *end = '\0';
    /* Files that were joined have a mark in the middle. */
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    return trim(line);
}

/* Text from a web page has them, and no other message would let them be seen. */
static bool has_no_break_space(const char *line)
{
    const char *found = strstr(line, NO_BREAK_SPACE);
    return found && found < line + strcspn(line, "\"';#");
}

static enum status take_line(struct parser *parser, char *line)
{
    if (has_no_break_space(line))
        return refuse_line(parser, "the line has a no-break space (U+00A0); type a plain one, or "
                                   "put a file name that has one in quotation marks");
    if (is_blank_or_comment(line))
        return STATUS_OK;
    return *line == '[' ? take_section(parser, line) : take_setting(parser, line);
}

static enum status parse(struct config_file *file)
{
    struct parser parser = {file, .line_number = 1, .section = ""};
    enum status status = STATUS_OK;
    for (char *rest = file->text; *rest && status == STATUS_OK; parser.line_number++)
        status = take_line(&parser, cut_line(&rest));
    return status;
}

static enum status refuse_file(const struct config_file *file, const char *cause)
{
    message("cannot read %s: %s; --no-config runs without it", file->path, cause);
    return STATUS_USAGE;
}

static enum status refuse_with_errno(const struct config_file *file, int error)
{
    refuse_file(file, strerror(error));
    return error == ENOMEM ? STATUS_FAILED : STATUS_USAGE;
}

static enum status read_text(struct config_file *file, FILE *stream)
{
    file->text = calloc(MAX_BYTES + 1, 1);
    file->entries = calloc(MAX_ENTRIES, sizeof *file->entries);
    if (!file->text || !file->entries)
        return refuse_with_errno(file, ENOMEM);
    size_t size = fread(file->text, 1, MAX_BYTES, stream);
    if (ferror(stream))
        return refuse_with_errno(file, errno);
    if (size == MAX_BYTES)
        return refuse_file(file, "it is beyond the limit of 1 MiB");
    if (strlen(file->text) < size)
        return refuse_file(file, "it has zero bytes, as UTF-16 does; save it as UTF-8");
    return STATUS_OK;
}

enum status config_file_read(struct config_file *file, const char *path)
{
    *file = (struct config_file){.path = path};
    FILE *stream = fopen(path, "re");
    if (!stream)
        return errno == ENOENT || errno == ENOTDIR ? STATUS_OK : refuse_with_errno(file, errno);
    enum status status = read_text(file, stream);
    fclose(stream);
    return status == STATUS_OK ? parse(file) : status;
}

void config_file_free(struct config_file *file)
{
    for (int i = 0; i < file->count; i++)
        free(file->entries[i].value);
    free(file->entries);
    free(file->text);
    *file = (struct config_file){0};
}
