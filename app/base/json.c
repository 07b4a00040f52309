#include "base/json.h"

#include "base/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

json_t *json_from_text(const char *text)
{
    errno = 0;
    json_t *string = json_string(text);
    if (string || errno == ENOMEM)
        return string;
    char *ascii = strdup(text);
    for (char *byte = ascii; byte && *byte; byte++)
        if ((unsigned char)*byte > 0x7f)
            *byte = '?';
    string = json_string(ascii);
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
