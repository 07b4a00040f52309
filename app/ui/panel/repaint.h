/* Painting only what has changed: mostly nothing, or a few thumbnails. */
#ifndef APP_UI_PANEL_REPAINT_H
#define APP_UI_PANEL_REPAINT_H

#include "ui/panel/form.h"

/* Bring the brush's pixels from `before`, or from anything if that is NULL, to `form`. False if
 * they were right already. */
bool repaint(struct brush *brush, const struct form *form, const struct form *before);

#endif
