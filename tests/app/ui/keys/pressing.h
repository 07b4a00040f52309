/* Keys that act on a run's state as they do through the controller, but without its threads. */
#ifndef TESTS_APP_UI_KEYS_PRESSING_H
#define TESTS_APP_UI_KEYS_PRESSING_H

#include "camsieve_private.h"
#include "command/presets.h"
#include "ui/keys/keys.h"

#include <X11/keysym.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

extern struct run_state run;
extern int pictures_read;     /* any name gives one pixel */
extern const char *model_dir; /* NULL for the usual places */

/* Skips the test without the person model. In CI that is a failure. */
void need_model(void);

/* `cuda_problem` is NULL where CUDA works. finish() is the group's teardown. */
void start(const char *text, const char *cuda_problem);
int finish(void **state);

struct outcome command_run_whole(const struct command *command); /* with what it loads */
struct outcome key_run(unsigned long key, bool is_repeat);
enum effect press(unsigned long key);

/* Step to a preset, and leave the chain as it is, as if the preset were refused. */
void pass_preset(unsigned long key);

void expect_chain(unsigned long key, const char *chain);
void expect_refusal(unsigned long key, const char *reason);

/* Start on a chain, and choose the user's one preset. */
void expect_merger(const char *chain, const char *preset, const char *merged);

#endif
