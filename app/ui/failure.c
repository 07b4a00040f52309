/* The window that tells why a start from the desktop's menu has failed. */
#include "ui/draw/painter.h"
#include "ui/ui.h"
#include "ui/x11/display.h"

#include <X11/keysym.h>
#include <poll.h>

/* The toolkit's own connection cannot be waited for. */
enum { PUMP_EVERY_MS = 50 };

static bool is_dismissed(struct windows *windows)
{
    windows_pump(windows);
    struct input input;
    for (int index; windows_next_input(windows, &input, &index);)
        if (input.kind == INPUT_KEY && !input.is_repeat &&
            (input.key == XK_Escape || input.key == XK_q))
            return true;
    return windows->was_closed;
}

static bool paint(struct windows *windows, struct painter *painter, const char *text)
{
    struct size size = windows->list[0].size;
    if (size.width == painter->picture.width && size.height == painter->picture.height)
        return true;
    return painter_paint_page(painter, size, "camsieve has stopped", text) &&
           windows_show(windows, 0, &painter->picture, "Error - camsieve");
}

void ui_show_failure(const char *text)
{
    if (display_check())
        return;
    const struct arrangement arrangement = {VIEW_SINGLE, 1, .frame_size = {960, 360}};
    struct windows windows;
    struct painter painter = {0};
    if (display_begin(NULL, &windows) && windows_arrange(&windows, &arrangement)) {
        painter_init(&painter, windows.scale);
        /* The Esc that ended the run may still be held. */
        XQueryKeymap(windows.display, windows.keyboard.down);
        while (paint(&windows, &painter, text) && !is_dismissed(&windows))
            poll(&(struct pollfd){ConnectionNumber(windows.display), POLLIN, 0}, 1, PUMP_EVERY_MS);
    }
    display_end(&windows);
    painter_free(&painter);
}
