/* Presses a key inside the program, so that only what the key causes can fail. */
#ifndef TYPIST_H
#define TYPIST_H

#include "inject.h"

/* Once a still picture is on screen: start `injection` and press `key`, an X keysym's name. When
 * the outcome is on screen too, stop it and press q. */
void typist_plan(const char *key, struct injection injection);

#endif
