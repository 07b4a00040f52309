#include "base/suggest.h"

#include "camsieve_private.h"

#include <stdio.h>

void suggestion_offer(struct suggestion *suggestion, const char *known)
{
    int distance = camsieve_name_distance(suggestion->typed, known);
    if (suggestion->name[0] && distance >= suggestion->distance)
        return;
    snprintf(suggestion->name, sizeof suggestion->name, "%s", known);
    suggestion->distance = distance;
}
