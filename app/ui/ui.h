/* The windows and their keys. All of it runs on the main thread. */
#ifndef APP_UI_UI_H
#define APP_UI_UI_H

#include "pipeline/pipeline.h"

/* NULL if windows can be opened, else why not and what to try. Prints nothing, and is safe with a
 * missing or dead display. Call it before any thread starts: it may set environment variables. */
const char *ui_display_problem(void);

/* Show the pipeline's scenes and answer keys until the user quits or the run has finished.
 * False after a message. */
bool ui_run(struct pipeline *pipeline, const struct settings *initial, bool fullscreen);

/* Show these lines in a window until the user closes it. Without a display it does nothing. */
void ui_show_failure(const char *text);

/* The keys, for --help. NULL past the last. */
struct key_help {
    const char *keys, *action;
};
const struct key_help *ui_key_help(int index);

#endif
