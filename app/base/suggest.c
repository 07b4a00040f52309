#include "base/suggest.h"

#include "camsieve_private.h"

#include <stdio.h>

void suggestion_offer(struct suggestion *suggestion, const char *known)
{
    int distance = camsieve_name_distance(suggestion->typed, known);
    if (!camsieve_name_is_near(suggestion->typed, known) ||
        (suggestion->name[0] && distance >= suggestion->distance))
        return;
    snprintf(suggestion->name, sizeof suggestion->name, "%s", known);
    suggestion->distance = distance;
}

void suggestion_offer_filters(struct suggestion *suggestion)
{
    const char *nearest = camsieve_nearest_filter(suggestion->typed, &suggestion->distance);
    snprintf(suggestion->name, sizeof suggestion->name, "%s", nearest ? nearest : "");
}

const char *suggestion_question(struct suggestion *suggestion, const char *otherwise)
{
    if (!suggestion->name[0])
        return otherwise;
    snprintf(suggestion->question, sizeof suggestion->question, "; did you mean '%s'?",
             suggestion->name);
    return suggestion->question;
}
