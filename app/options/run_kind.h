/* What kind of run the options ask for, as far as that shows before the input is opened. */
#ifndef APP_OPTIONS_RUN_KIND_H
#define APP_OPTIONS_RUN_KIND_H

#include "options/options.h"

/* Whether any --list option is set. */
bool run_is_list(const struct options *options);

/* Neither INPUT nor --demo: the first camera, if there is one. */
bool run_lacks_input(const struct options *options);

/* False for a file or a pipe; true for a camera, the demo, and what may be a URL. */
bool run_may_be_live(const struct options *options);

/* Whether the command line has --view, --fullscreen or --panel. */
bool run_names_windows(const struct options *options);

/* How many of the outputs are virtual cameras. */
int run_virtual_cameras(const struct options *options);

#endif
