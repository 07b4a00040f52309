/* The cameras' part of --list-devices. */
#ifndef APP_CLI_CAMERA_LIST_H
#define APP_CLI_CAMERA_LIST_H

#include <jansson.h>

/* An array of the real cameras, with their modes and controls. NULL if memory ran out. */
json_t *camera_list_json(void);

/* The same of PipeWire's cameras. *problem says why the server gave no list, and is else NULL. */
json_t *camera_list_pipewire_json(const char **problem);

/* Both for people, on standard output. */
void camera_list_print(void);

#endif
