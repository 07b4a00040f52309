/* What the keys do. Nothing here touches a window or the pipeline: a key changes the controls, and
 * the reply tells the caller what is left to do. Keys are X keysyms, letters in lower case.
 */
#ifndef APP_COMMAND_COMMANDS_H
#define APP_COMMAND_COMMANDS_H

#include "command/stages.h"
#include "pipeline/settings.h"

struct controls {
    struct settings settings; /* its chain belongs to `stages` */
    struct stages stages;
    const char *cuda_problem;
    int preset; /* the last one chosen; -1 for none */
    bool fullscreen, help, rates;
};

enum effect {
    EFFECT_NONE,
    EFFECT_REFUSED,  /* the text says why */
    EFFECT_SETTINGS, /* pass them to the pipeline */
    EFFECT_SNAPSHOT,
    EFFECT_RECORDING,
    EFFECT_NEXT_CAMERA,
    EFFECT_QUIT,
};

struct reply {
    enum effect effect;
    char text[8192]; /* to show and print, unless empty */
};

/* `cuda_problem` is NULL where CUDA works, and outlives the controls. */
void controls_init(struct controls *controls, const struct settings *initial,
                   const char *cuda_problem);
void controls_free(struct controls *controls);

bool controls_has_key(unsigned long key);

/* `is_repeat`: the key has been down since it last acted. */
struct reply controls_press(struct controls *controls, unsigned long key, bool is_repeat);

/* In words: "CUDA, zero-copy, fast kernels". */
void controls_describe_backend(const struct settings *settings, char *text, size_t size);

#endif
