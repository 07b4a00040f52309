#include "source/camera/losses.h"

#include "base/message.h"

#define REPORT_PERIOD_NS (60 * NS_PER_S)

void losses_restart(struct losses *losses)
{
    losses->unconfirmed = 0;
    losses->damage.text[0] = '\0';
    losses->has_good_frame = false;
}

void losses_report(struct losses *losses, const char *cause)
{
    pthread_mutex_lock(&losses->lock);
    fault_set(&losses->reported, "%s", cause);
    pthread_mutex_unlock(&losses->lock);
}

bool losses_need_proof(struct losses *losses)
{
    pthread_mutex_lock(&losses->lock);
    if (losses->reported.text[0])
        losses->damage = losses->reported;
    losses->reported.text[0] = '\0';
    pthread_mutex_unlock(&losses->lock);
    return !losses->has_good_frame || losses->damage.text[0];
}

void losses_add(struct losses *losses, const struct feed_result *result)
{
    losses->unconfirmed += result->lost;
    if (result->fault.text[0])
        losses->damage = result->fault;
}

void losses_confirm(struct losses *losses)
{
    losses->drops += losses->unconfirmed;
    losses->unconfirmed = 0;
}

void losses_settle(struct losses *losses, const char *path, int64_t now_ns)
{
    if (losses->damage.text[0] && losses->has_good_frame && now_ns >= losses->next_report_ns) {
        message("camera %s sent a damaged frame: %s; such frames are dropped and counted", path,
                losses->damage.text);
        losses->next_report_ns = now_ns + REPORT_PERIOD_NS;
    }
    losses->damage.text[0] = '\0';
    losses->has_good_frame = true;
    losses_confirm(losses);
}
