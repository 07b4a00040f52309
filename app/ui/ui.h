/* The windows and their keys. All of it runs on the main thread. */
#ifndef APP_UI_UI_H
#define APP_UI_UI_H

#include "pipeline/pipeline.h"

/* Show the pipeline's scenes and answer keys until the user quits or the run has finished.
 * False after a message. */
bool ui_run(struct pipeline *pipeline, const struct settings *initial, bool fullscreen);

/* Show these lines in a window until the user closes it. Without a display it does nothing. */
void ui_show_failure(const char *text);

#endif
