/* The little that camsieve adds to Jansson. */
#ifndef APP_BASE_JSON_H
#define APP_BASE_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* A JSON string from any bytes. A file name need not be UTF-8, but JSON must: in such text every
 * byte beyond ASCII becomes '?'. NULL if memory ran out. */
json_t *json_from_text(const char *text);

/* Add `item` to *array, which takes it over. If either is NULL, or memory runs out, both are freed
 * and *array becomes NULL: a whole document can be built first and checked once. */
void json_append(json_t **array, json_t *item);

/* The document as text that ends in a newline, for the caller to free. It takes over `root`, which
 * may be NULL. NULL after a message. */
char *json_to_text(json_t *root);

/* Print that text on standard output. False after a message. */
bool json_print(json_t *root);

#endif
