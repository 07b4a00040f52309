/* The window that tells why a start from the desktop's menu has failed. */
#include "ui/draw/canvas.h"
#include "ui/draw/overlay.h"
#include "ui/ui.h"
#include "ui/x11/display.h"

#include <X11/keysym.h>
#include <poll.h>

/* The toolkit's own connection cannot be waited for. */
enum { PUMP_EVERY_MS = 50 };

static bool is_dismissed(struct windows *windows)
{
    windows_pump(windows);
    struct key_press press;
    while (windows_next_key(windows, &press))
        if (!press.is_repeat && (press.key == XK_Escape || press.key == XK_q))
            return true;
    return windows->was_closed;
}

static bool paint(struct windows *windows, struct canvas *canvas, struct font *font,
                  const char *text)
{
    struct size size = windows->list[0].size;
    if (size.width == canvas->bitmap.width && size.height == canvas->bitmap.height)
        return true;
    if (!canvas_shape(canvas, size, 3))
        return false;
    overlay_draw_page("camsieve has stopped", text, "Esc closes this window", font,
                      &canvas->bitmap);
    return windows_show(windows, 0, &canvas->bitmap, "Error - camsieve");
}

void ui_show_failure(const char *text)
{
    if (display_check())
        return;
    const struct arrangement arrangement = {VIEW_SINGLE, false, 1, {960, 360}};
    struct windows windows;
    struct canvas canvas = {0};
    struct font *font;
    font_open(&font); /* a window without text still shows that something has failed */
    if (display_begin(NULL, &windows) && windows_arrange(&windows, &arrangement)) {
        /* The Esc that ended the run may still be held. */
        XQueryKeymap(windows.display, windows.keyboard.down);
        while (paint(&windows, &canvas, font, text) && !is_dismissed(&windows))
            poll(&(struct pollfd){ConnectionNumber(windows.display), POLLIN, 0}, 1, PUMP_EVERY_MS);
    }
    display_end(&windows);
    canvas_free(&canvas);
    font_close(font);
}
