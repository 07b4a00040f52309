/* The module for OpenCV's windows. opencv/window.h says what each function does. */
#ifndef APP_OPENCV_MODULES_HIGHGUI_H
#define APP_OPENCV_MODULES_HIGHGUI_H

#include "media/bitmap.h"

#include <stdbool.h>

/* Those that return a text return NULL, or why they failed. It lasts until the next failure. */
struct highgui_functions {
    const char *(*open)(const char *name);
    const char *(*set_title)(const char *name, const char *title);
    const char *(*show)(const char *name, const struct bitmap *bitmap);
    const char *(*pump)(void);
    bool (*was_closed)(const char *name);
    void (*close)(const char *name);
};

#endif
