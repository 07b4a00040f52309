/* Live thumbnails of what each preset would make of the picture. For the main thread.
 *
 * An index is that of preset_at(), or -1 for the picture without a look.
 */
#ifndef APP_UI_PREVIEW_LOOKS_H
#define APP_UI_PREVIEW_LOOKS_H

#include "pipeline/scene.h"

enum { LOOKS_MAX_IN_VIEW = 48 };

struct looks;

struct looks *looks_create(void);     /* NULL after a message */
void looks_free(struct looks *looks); /* accepts NULL */

/* Only these have pictures, from the next update on. At first as many do as may. */
void looks_set_in_view(struct looks *looks, int first, int count);

/* Call it at each turn of the main loop while looks are in view. It works for a few milliseconds at
 * most, waits for no file, and keeps nothing of the scene. True if the looks should be painted
 * again, which is about ten times a second.
 *
 * If `scene` is NULL, or its thumbnail is missing or black, every picture goes at once. So pass
 * NULL when the looks leave the view. */
bool looks_update(struct looks *looks, const struct scene *scene);

/* When looks_update() has work even without a new scene. -1 for never. */
int looks_timeout_ms(const struct looks *looks);

/* BGR, and no larger than the scene's thumbnail, whose shape it has unless the chain changes that.
 * NULL while there is none. Valid until the next looks_update(). */
const struct bitmap *looks_picture(const struct looks *looks, int index);

/* Why a look cannot have a picture, such as a missing file or model. Otherwise NULL. */
const char *looks_problem(const struct looks *looks, int index);

#endif
