/* The `zoom` stage that the wheel and a drag work on, and their arithmetic. */
#ifndef APP_COMMAND_FRAMING_H
#define APP_COMMAND_FRAMING_H

#include "camsieve_private.h"

/* In shares of a picture's width and height. */
struct point {
    double x, y;
};

struct framing {
    int stage;        /* that it is, or would become */
    bool is_in_chain; /* else the factor is 1 */
    double factor;
    struct point centre;
};

/* As seen in the result. */
struct framing_change {
    double factor;
    struct point fixed; /* stays where it is while the factor changes */
    struct point shift; /* of the picture */
};

/* It lies after all that chooses a part of the frame, so it never shows more than that does. But it
 * lies before a last `mirror`, which could otherwise not be switched any more. */
struct framing framing_find(const camsieve_chain *chain);

/* False if that changes nothing, as at the frame's edge. */
bool framing_apply(struct framing *framing, const camsieve_chain *chain,
                   struct framing_change change);

/* A chain of that one stage. */
camsieve_status framing_make_stage(const struct framing *framing, camsieve_chain **zoom);

/* From the argument of `zoom`, and of `pan`. Where that is wrong the factor is 0, and the check
 * says what to write instead; otherwise it gives NULL. */
struct framing_change framing_read_zoom(const char *text);
struct framing_change framing_read_pan(const char *text);
const char *framing_check_zoom(const char *text);
const char *framing_check_pan(const char *text);

#endif
