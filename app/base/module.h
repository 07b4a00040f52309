/* Modules: shared objects of our own, each of which links a heavy library, so that only the runs
 * that use the library pay for loading it. app/FOLDER/modules/NAME.c or .cpp becomes NAME.so. It
 * calls nothing in the program, and exports one table of functions.
 */
#ifndef APP_BASE_MODULE_H
#define APP_BASE_MODULE_H

#include "camsieve.h"

struct module {
    const char *version; /* CAMSIEVE_VERSION */
    const void *functions;
};

/* Each module defines this. */
__attribute__((visibility("default"))) extern const struct module camsieve_module;

/* The module's functions, which last for ever. On failure NULL, and `problem` has the cause and the
 * cure. Any thread may call it, and again for a module that is loaded already. */
const void *module_load(const char *name, char *problem, size_t size);

#endif
