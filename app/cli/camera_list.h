/* The cameras' part of --list-devices. */
#ifndef APP_CLI_CAMERA_LIST_H
#define APP_CLI_CAMERA_LIST_H

#include <jansson.h>

/* An array of the real cameras, with their modes and controls. NULL if memory ran out. */
json_t *camera_list_json(void);

/* The same for people, on standard output. */
void camera_list_print(void);

#endif
