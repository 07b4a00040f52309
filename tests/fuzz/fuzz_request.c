/* Lines from the socket: each is a whole command, or gets an error that is one line of JSON. */
#include "fuzz.h"

#include "remote/request.h"

static void check_reply(const char *problem)
{
    char *line = request_error_line("usage", problem);
    assert(line && !strchr(line, '\n'));
    json_t *reply = json_loads(line, 0, NULL);
    assert(json_is_false(json_object_get(reply, "ok")));
    assert(json_string_length(json_object_get(reply, "error")) > 0);
    json_decref(reply);
    free(line);
}

static void check_line(const char *line, size_t size)
{
    struct command command;
    char problem[256];
    if (request_read(line, size, &command, problem, sizeof problem) != STATUS_OK) {
        check_reply(problem);
        return;
    }
    assert(command.row);
    assert(strnlen(command.argument, sizeof command.argument) < sizeof command.argument);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    check_line((const char *)data, size);

    /* Few mutations leave JSON whole, so the input is also tried as a command's text. */
    char *text = fuzz_text(data, size);
    json_t *request = json_pack("{s:[s], s:s}", "command", text, "cwd", "/a,b:c\\d");
    char *line = json_dumps(request, 0);
    if (line)
        check_line(line, strlen(line));
    free(line);
    json_decref(request);
    free(text);
    return 0;
}
