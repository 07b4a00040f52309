#include "opencv/window.h"

#include "base/message.h"
#include "base/module.h"
#include "opencv/modules/highgui.h"

static const struct highgui_functions *highgui;

static bool check(const char *action, const char *problem)
{
    if (problem)
        message("cannot %s a window: %s; try --headless", action, problem);
    return !problem;
}

bool window_load(void)
{
    char problem[MESSAGE_HELD_BYTES];
    highgui = module_load("highgui", problem, sizeof problem);
    return highgui || check("open", problem);
}

bool window_open(const char *name)
{
    return check("open", highgui->open(name));
}

bool window_set_title(const char *name, const char *title)
{
    return check("name", highgui->set_title(name, title));
}

bool window_show(const char *name, const struct bitmap *bitmap)
{
    return check("paint", highgui->show(name, bitmap));
}

void window_close(const char *name)
{
    highgui->close(name);
}

void window_pump(void)
{
    check("update", highgui->pump());
}

bool window_was_closed(const char *name)
{
    return highgui->was_closed(name);
}
