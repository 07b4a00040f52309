/* The panel's way to the controller. Commands keep their order, and refusals are shown. */
#ifndef APP_UI_PANEL_SENDER_H
#define APP_UI_PANEL_SENDER_H

#include "command/controller.h"

struct sender;

struct sender *sender_create(struct controller *controller); /* NULL if out of memory */

/* Its memory goes with the last reply. Accepts NULL. */
void sender_free(struct sender *sender);

/* For a change that the page shows. The reply is printed, but only a refusal or a notice, such as a
 * preset's name, appears over the picture: a chain's text would mean nothing to the panel's user.
 */
void sender_submit(struct sender *sender, const char *text);

/* As a key would: any reply appears over the picture. */
void sender_submit_aloud(struct sender *sender, const char *text);

/* For what the user has not asked for: not even a refusal is shown. */
void sender_submit_silently(struct sender *sender, const char *text);

/* A slider's value, which goes after `prefix`. Only the newest is kept, until one of the next two
 * sends it, or another command has to follow it. */
void sender_slide(struct sender *sender, const char *prefix, double value);
void sender_flush(struct sender *sender);

/* Send it once nobody's command is under way, since that may give its stage's number to another.
 * `prefix` is the slider's as it is now, and empty if it has gone: a value for another is dropped.
 */
void sender_advance(struct sender *sender, const char *prefix);

/* Whether every command has been sent, and has its reply. */
bool sender_is_idle(const struct sender *sender);

/* Whether this was the last command, and a reply is still awaited. */
bool sender_awaits(const struct sender *sender, const char *text);

#endif
