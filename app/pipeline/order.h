/* What a command asks of the pipeline. The filter thread carries orders out one by one, before it
 * takes another frame, and answers each.
 */
#ifndef APP_PIPELINE_ORDER_H
#define APP_PIPELINE_ORDER_H

#include "pipeline/settings.h"

struct pipeline;

enum order_kind { ORDER_SETTINGS, ORDER_SNAPSHOT, ORDER_TOGGLE_RECORDING, ORDER_NEXT_CAMERA };

struct order {
    enum order_kind kind;
    struct settings settings; /* for ORDER_SETTINGS; the pipeline takes its own reference */
    bool is_followed; /* more commands wait, so no frame need be filtered for this one alone */
    bool ends_hiding; /* it is the order that a pipeline_hide() went ahead of */
};

/* Given once the change has reached the outputs or, if more orders follow, once it is certain.
 * After a refusal nothing has changed. */
struct answer {
    bool is_refused;
    char text[1024]; /* why, or else what the user should know; may be empty */
};

/* Orders whose answers have not been taken. */
enum { MAX_ORDERS = 16 };

/* One thread calls these, and none blocks. Once the run is over, orders are refused in silence. */
void pipeline_submit(struct pipeline *pipeline, const struct order *order);
bool pipeline_take_answer(struct pipeline *pipeline, struct answer *answer); /* the oldest */
int pipeline_answer_fd(const struct pipeline *pipeline); /* readable while one waits */

/* Hide the picture at once, however busy the filter thread is: virtual cameras turn black, and no
 * new frame is filtered. That lasts until an order with `ends_hiding` has had its turn. */
void pipeline_hide(struct pipeline *pipeline);

#endif
