/* The panel's type and spacing. Lengths are in units: the panel is always PANEL_WIDTH of them
 * wide, which at 96 dpi is as many pixels. */
#ifndef APP_UI_PANEL_THEME_H
#define APP_UI_PANEL_THEME_H

#include "ui/draw/colours.h"

enum text_style { TEXT_SMALL, TEXT_LABEL, TEXT_BODY, TEXT_STRONG, TEXT_TITLE, TEXT_STYLE_COUNT };

enum {
    PANEL_WIDTH = 336,
    HEADER_HEIGHT = 56,
    FOOTER_HEIGHT = 128,

    MARGIN = 16,
    PADDING = 12,
    GAP = 8,
    RADIUS = 8,
    FOCUS_REACH = 4, /* of the ring, beyond its control */

    ICON_SIZE = 20,
    KEY_SIZE = 16,
    LINE_HEIGHT = 20,
    ROW_HEIGHT = 36,
    CHOICE_HEIGHT = 58,
    SWATCH_SIZE = 24,
    KNOB_RADIUS = 8,

    TILE_COLUMNS = 3,
    PICTURE_WIDTH = 96,
    PICTURE_HEIGHT = 54,
    TILE_HEIGHT = PICTURE_HEIGHT + 22,
};

#endif
