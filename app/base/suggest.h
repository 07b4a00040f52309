/* "Did you mean": the known name that is nearest to a typed one. */
#ifndef APP_BASE_SUGGEST_H
#define APP_BASE_SUGGEST_H

/* Start from {.typed = text}, and offer it each known name. */
struct suggestion {
    const char *typed;
    char name[64]; /* the nearest so far, and the first among equals; empty before any */
    int distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *known);

#endif
