/* The colours of the panel, and of what is drawn over the pictures. */
#ifndef APP_UI_DRAW_COLOURS_H
#define APP_UI_DRAW_COLOURS_H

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
    COLOUR_WARNING = 0xffd166, /* over a picture that is paused or hidden */
};

#endif
