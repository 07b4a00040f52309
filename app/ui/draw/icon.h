/* The program's icon, as assets/camsieve.svg shows it. It is drawn here so that windows have it
 * whether or not that file is installed.
 */
#ifndef APP_UI_DRAW_ICON_H
#define APP_UI_DRAW_ICON_H

#include <stdint.h>

enum { ICON_LARGEST_SIDE = 128 };

/* Fill `side` rows of `side` pixels, each 0xAARRGGBB and not premultiplied. They are transparent if
 * memory runs out. */
void icon_draw(int side, uint32_t pixels[]);

#endif
