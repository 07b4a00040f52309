#include "base/json.h"

#include "base/message.h"

#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>

static bool is_utf8(const char *text)
{
    const uint8_t *next = (const uint8_t *)text, *end = next + strlen(text);
    for (int32_t character; next < end;)
        if (av_utf8_decode(&character, &next, end, AV_UTF8_FLAG_ACCEPT_NON_CHARACTERS) < 0)
            return false;
    return true;
}

json_t *json_from_text(const char *text)
{
    if (is_utf8(text))
        return json_string(text);
    char *ascii = strdup(text);
    for (char *byte = ascii; byte && *byte; byte++)
        if ((unsigned char)*byte > 0x7f)
            *byte = '?';
    json_t *string = json_string(ascii);
    free(ascii);
    return string;
}

void json_append(json_t **array, json_t *item)
{
    if (json_array_append_new(*array, item) == 0)
        return;
    json_decref(*array);
    *array = NULL;
}

char *json_to_text(json_t *root)
{
    char *body = json_dumps(root, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    char *text;
    if (!body || asprintf(&text, "%s\n", body) < 0) {
        message("out of memory for JSON");
        text = NULL;
    }
    free(body);
    json_decref(root);
    return text;
}

bool json_print(json_t *root)
{
    char *text = json_to_text(root);
    if (!text)
        return false;
    fputs(text, stdout);
    free(text);
    return true;
}
