/* What became of a command. */
#ifndef APP_COMMAND_REPLY_H
#define APP_COMMAND_REPLY_H

#include <jansson.h>
#include <stdbool.h>

/* All of it is borrowed. */
struct reply {
    bool is_refused;
    const char *text;   /* may be empty; so is a refusal's, once the run is ending */
    const char *notice; /* to show in place of the text; may be empty */
    json_t *data;       /* what was asked for, or the name of a saved file; else NULL */
};

/* It may submit further commands. */
typedef void (*reply_handler)(void *user, const struct reply *reply);

/* A handler that prints the text, and shows it in the windows. */
void reply_show(void *unused, const struct reply *reply);

#endif
