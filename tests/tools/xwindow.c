/* Looks at an X window, for the tests. WINDOW is an id, or "root".
 *
 *   xwindow geometry WINDOW                 x y width height, on the screen
 *   xwindow bgr24 WINDOW                    its raw pixels
 *   xwindow gray WINDOW                     likewise; fails if one of them is not grey
 *   xwindow count WINDOW RRGGBB [X Y W H]   how many pixels are close to that colour
 *   xwindow icon WINDOW SIDE                its icon of that size, as raw BGRA pixels
 *   xwindow close WINDOW                    what its close button does
 */
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COLOUR_TOLERANCE = 24 };

static bool is_close(unsigned long a, unsigned long b)
{
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(a >> shift & 255) - (int)(b >> shift & 255)) > COLOUR_TOLERANCE)
            return false;
    return true;
}

static bool report_pixels(XImage *image, const char *command, unsigned long colour)
{
    bool counts = !strcmp(command, "count"), is_grey = !strcmp(command, "gray");
    long matches = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            unsigned long pixel = XGetPixel(image, x, y) & 0xffffff;
            unsigned char bgr[3] = {pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255};
            if (counts)
                matches += is_close(pixel, colour);
            else if (is_grey && pixel != bgr[0] * 0x010101ul)
                return false;
            else
                fwrite(bgr, 1, is_grey ? 1 : 3, stdout);
        }
    }
    if (counts)
        printf("%ld\n", matches);
    return true;
}

static bool ask_to_close(Display *display, Window window)
{
    XEvent event = {.xclient = {.type = ClientMessage,
                                .window = window,
                                .message_type = XInternAtom(display, "WM_PROTOCOLS", False),
                                .format = 32,
                                .data.l = {(long)XInternAtom(display, "WM_DELETE_WINDOW", False)}}};
    return XSendEvent(display, window, False, NoEventMask, &event);
}

static bool report_icon(Display *display, Window window, unsigned long side)
{
    Atom type;
    int bits;
    unsigned long count = 0, bytes_left, at = 0;
    unsigned char *data = NULL;
    XGetWindowProperty(display, window, XInternAtom(display, "_NET_WM_ICON", False), 0, 1 << 20,
                       False, AnyPropertyType, &type, &bits, &count, &bytes_left, &data);
    const unsigned long *numbers = (const void *)data;
    while (at + 2 < count && numbers[at] != side)
        at += 2 + numbers[at] * numbers[at + 1];
    bool is_found = at + 2 + side * side <= count;
    for (unsigned long i = 0; is_found && i < 4 * side * side; i++)
        putchar((int)(numbers[at + 2 + i / 4] >> i % 4 * 8 & 255));
    XFree(data);
    return is_found;
}

static bool run(Display *display, int argc, char **argv)
{
    const char *command = argv[1];
    Window root = DefaultRootWindow(display), child;
    Window window = strcmp(argv[2], "root") ? strtoul(argv[2], NULL, 0) : root;
    if (!strcmp(command, "close"))
        return ask_to_close(display, window);
    if (!strcmp(command, "icon"))
        return argc == 4 && report_icon(display, window, strtoul(argv[3], NULL, 10));

    XWindowAttributes at;
    XGetWindowAttributes(display, window, &at);
    XTranslateCoordinates(display, window, root, 0, 0, &at.x, &at.y, &child);
    if (!strcmp(command, "geometry"))
        return printf("%d %d %d %d\n", at.x, at.y, at.width, at.height) > 0;

    if (argc == 8) {
        at.x += atoi(argv[4]);
        at.y += atoi(argv[5]);
        at.width = atoi(argv[6]);
        at.height = atoi(argv[7]);
    }
    /* From the screen, so that it is what a user would see. */
    XImage *image = XGetImage(display, root, at.x, at.y, (unsigned)at.width, (unsigned)at.height,
                              AllPlanes, ZPixmap);
    if (!image)
        return false;
    bool ok = report_pixels(image, command, argc > 3 ? strtoul(argv[3], NULL, 16) : 0);
    XDestroyImage(image);
    return ok;
}

int main(int argc, char **argv)
{
    Display *display = argc >= 3 ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        fputs("usage: DISPLAY=:N xwindow geometry|bgr24|gray|count|icon|close WINDOW ...\n",
              stderr);
        return 2;
    }
    bool ok = run(display, argc, argv);
    XCloseDisplay(display);
    return ok ? 0 : 1;
}
