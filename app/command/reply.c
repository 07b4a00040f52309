#include "command/reply.h"

#include "base/message.h"

void reply_show(void *unused, const struct reply *reply)
{
    (void)unused;
    if (*reply->text)
        message_on_screen("%s", reply->text);
    if (*reply->notice)
        message_post_notice(reply->notice);
}
