#include "remote/request.h"

#include "base/json.h"
#include "remote/address.h"

#include <libavutil/avstring.h>
#include <stdio.h>

#define EXAMPLE "{\"command\": [\"set\", \"chain\", \"studio\"]}"

/* Enough to print 0.1 as it was typed. */
#define DUMP_FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15))

enum { NUMBER_SIZE = 32 };

/* NULL for what cannot be a word. Jansson, unlike printf, ignores the locale that Qt has set. */
static const char *word_of(const json_t *value, char number[NUMBER_SIZE])
{
    if (json_is_boolean(value))
        return json_is_true(value) ? "on" : "off";
    if (!json_is_number(value))
        return json_string_value(value);
    size_t length = json_dumpb(value, number, NUMBER_SIZE - 1, DUMP_FLAGS);
    if (length == 0 || length >= NUMBER_SIZE)
        return NULL;
    number[length] = '\0';
    return number;
}

/* NULL, or what is wrong. */
static const char *join_words(const json_t *words, char *text, size_t size)
{
    if (json_array_size(words) == 0)
        return "a request needs a list of words, as in " EXAMPLE;
    size_t used = 0;
    for (size_t i = 0; i < json_array_size(words); i++) {
        char number[NUMBER_SIZE];
        const char *word = word_of(json_array_get(words, i), number);
        if (!word)
            return "each word of a command must be a string, a number, true or false";
        if (i > 0)
            text[used++] = ' ';
        used += av_strlcpy(text + used, word, size - used);
        if (used + 1 >= size)
            return "the command is too long";
    }
    return NULL;
}

static bool read_document(const json_t *request, struct command *command, char *problem,
                          size_t problem_size)
{
    char text[MAX_REQUEST_BYTES];
    const json_t *cwd = json_object_get(request, "cwd");
    const char *folder = json_string_value(cwd);
    const char *fault = join_words(json_object_get(request, "command"), text, sizeof text);
    if (!fault && cwd && (!folder || *folder != '/'))
        fault = "\"cwd\" must be a folder's full name";
    if (fault)
        av_strlcpy(problem, fault, problem_size);
    return !fault && command_read(text, folder, command, problem, problem_size);
}

enum status request_read(const char *line, size_t size, struct command *command, char *problem,
                         size_t problem_size)
{
    json_error_t error = {0};
    json_t *request = json_loadb(line, size, JSON_REJECT_DUPLICATES, &error);
    /* Jansson leaves the text empty for most allocations that fail. */
    if (!request && (!error.text[0] || json_error_code(&error) == json_error_out_of_memory)) {
        av_strlcpy(problem, "out of memory for the request", problem_size);
        return STATUS_FAILED;
    }
    if (!request) {
        snprintf(problem, problem_size, "the request is not JSON: %s; send a line such as " EXAMPLE,
                 error.text);
        return STATUS_USAGE;
    }
    bool is_command = read_document(request, command, problem, problem_size);
    json_decref(request);
    return usage_unless(is_command);
}

static char *line_of(json_t *document)
{
    char *line = json_dumps(document, DUMP_FLAGS);
    json_decref(document);
    return line;
}

char *request_reply_line(const struct reply *reply)
{
    if (reply->is_refused)
        return request_error_line("refused", *reply->text ? reply->text : "the run is ending");
    return line_of(json_pack("{s:b, s:O?, s:o}", "ok", true, "data", reply->data, "text",
                             json_from_text(reply->text)));
}

char *request_update_line(json_t *status)
{
    return line_of(json_pack("{s:b, s:O, s:s}", "ok", true, "data", status, "event", "change"));
}

char *request_error_line(const char *kind, const char *error)
{
    return line_of(
        json_pack("{s:b, s:o, s:s}", "ok", false, "error", json_from_text(error), "kind", kind));
}
