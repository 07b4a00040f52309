/* The colours, type and spacing of the panel and of what is drawn over the picture. Lengths are in
 * units: the panel is always PANEL_WIDTH of them wide, which at 96 dpi is as many pixels. */
#ifndef APP_UI_DRAW_THEME_H
#define APP_UI_DRAW_THEME_H

/* 0xRRGGBB */
enum {
    COLOUR_BAR = 0x131519,
    COLOUR_PAGE = 0x1a1d22,
    COLOUR_CARD = 0x23272e,
    COLOUR_CONTROL = 0x2b3038,
    COLOUR_HOVER = 0x373d47,
    COLOUR_PRESSED = 0x434a56,
    COLOUR_LINE = 0x2c3038,
    COLOUR_TRACK = 0x4a515d,

    COLOUR_TEXT = 0xeceef2,
    COLOUR_MUTED = 0x9ea6b3,
    COLOUR_DISABLED = 0x666d79,

    COLOUR_ACCENT = 0x7ab4ff,
    COLOUR_ACCENT_HOVER = 0x9ac6ff,
    COLOUR_ON_ACCENT = 0x0c1b30,

    /* Kept for what must not be missed: a recording, a reader, a black picture. */
    COLOUR_LIVE = 0xff6461,
    COLOUR_LIVE_CARD = 0x3a2327,
};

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
