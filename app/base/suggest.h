/* "Did you mean": the known name that is nearest to a typed one, if any is near. */
#ifndef APP_BASE_SUGGEST_H
#define APP_BASE_SUGGEST_H

/* Start from {.typed = text}, and offer it each known name. */
struct suggestion {
    const char *typed;
    char name[64]; /* the nearest so far, and the first among equals; empty if none was near */
    int distance;
    char question[96];
};

void suggestion_offer(struct suggestion *suggestion, const char *known);

/* Offer every filter, by its name and by its title. Call it before any other offer. */
void suggestion_offer_filters(struct suggestion *suggestion);

/* "; did you mean 'NAME'?", or `otherwise` if no name was near. It lasts as the suggestion does. */
const char *suggestion_question(struct suggestion *suggestion, const char *otherwise);

#endif
