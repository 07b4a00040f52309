/* What highgui cannot do, asked of the X server and the window manager, if there is one. */
#ifndef APP_UI_X11_DESKTOP_H
#define APP_UI_X11_DESKTOP_H

#include "ui/draw/layout.h"

#include <X11/Xlib.h>
#include <stdbool.h>

/* The window's inside, on the screen. */
struct rect desktop_geometry(Display *display, Window window);

/* How much larger than at 96 dpi things are to be drawn on this monitor: 1 to 4. */
double desktop_scale(Display *display, struct rect monitor);

/* The monitor that a window's middle is on, and the part of it that panels leave free. */
struct rect desktop_monitor(Display *display, Window window);
struct rect desktop_work_area(Display *display, struct rect monitor);

/* The window with exactly this title, or None. */
Window desktop_find(Display *display, const char *title);

/* Name the window's application, so that the desktop finds the menu entry and its icon. */
void desktop_set_class(Display *display, Window window);

/* Give the window the program's icon, which a desktop shows where it finds no menu entry. */
void desktop_set_icon(Display *display, Window window);

/* Whether the window is on screen and has its borders, so that it can be placed. */
bool desktop_is_ready(Display *display, Window window);
struct borders desktop_borders(Display *display, Window window);

/* False for OpenCV's GTK 3 build, whose windows declare the size they have to be their least. */
bool desktop_can_shrink(Display *display, Window window);

/* Put the window's inside there, leaving full screen if need be. */
void desktop_place(Display *display, Window window, struct rect inside, struct borders borders);
void desktop_fill_monitor(Display *display, Window window, struct rect monitor);

/* Have the window manager put the window back where it was. False if there is none that can. */
bool desktop_leave_full_screen(Display *display, Window window);

bool desktop_is_xwayland(Display *display);
bool desktop_has_manager(Display *display);
bool desktop_has_focus(Display *display, Window window);

#endif
