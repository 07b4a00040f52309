#include "command/commands.h"

#include "base/message.h"
#include "command/presets.h"
#include "ui/ui.h"

#include <X11/keysym.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

PRINTF_LIKE(2) static struct reply say(enum effect effect, const char *format, ...)
{
    struct reply reply = {.effect = effect};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reply.text, sizeof reply.text, format, arguments);
    va_end(arguments);
    return reply;
}

/* ---- The chain ---- */

static struct reply chain_edited(struct controls *controls, const char *problem)
{
    /* Other problems name the stage at fault, which shows that the chain has not changed. */
    if (problem && strstr(problem, camsieve_status_text(CAMSIEVE_ERROR_MEMORY)))
        return say(EFFECT_REFUSED, "%s; keeping the last chain", problem);
    if (problem)
        return say(EFFECT_REFUSED, "%s", problem);
    controls->settings.chain = controls->stages.on;
    return say(EFFECT_SETTINGS, "chain: %s", camsieve_chain_text(controls->settings.chain));
}

static struct reply toggle_stage(struct controls *controls, int which)
{
    static const char *const filters[] = {"grey", "box", "sobel", "mirror"};
    return chain_edited(controls, stages_toggle(&controls->stages, filters[which]));
}

static struct reply change_strength(struct controls *controls, int which)
{
    return chain_edited(controls, stages_adjust(&controls->stages, which == 0 ? 1 : -1));
}

/* Index -1 is no filter. */
static struct reply choose_preset(struct controls *controls, int index)
{
    if (index >= preset_count())
        return say(EFFECT_REFUSED, "there is no preset %d: try 1 to %d", index + 1, preset_count());

    /* Even one that fails becomes the current one, so that the arrows can get past it. */
    controls->preset = index;
    camsieve_chain *chain;
    const char *text = index < 0 ? "none" : preset_at(index)->chain;
    if (camsieve_chain_parse(text, &chain, NULL) != CAMSIEVE_OK)
        return chain_edited(controls, camsieve_last_error());
    stages_reset(&controls->stages, chain);
    camsieve_chain_release(chain);
    return chain_edited(controls, NULL);
}

static struct reply preset_by_digit(struct controls *controls, int digit)
{
    return choose_preset(controls, digit - 1);
}

static struct reply step_preset(struct controls *controls, int which)
{
    int count = preset_count(), now = controls->preset;
    return choose_preset(controls, which == 0 ? (now > 0 ? now : count) - 1 : (now + 1) % count);
}

/* ---- The back end ---- */

void controls_describe_backend(const struct settings *settings, char *text, size_t size)
{
    const char *transfer = settings->transfer == CAMSIEVE_TRANSFER_COPY ? "copy" : "zero-copy";
    if (settings->backend != CAMSIEVE_BACKEND_CUDA)
        snprintf(text, size, "CPU");
    else if (settings->kernel == CAMSIEVE_KERNEL_TEXTBOOK)
        snprintf(text, size, "CUDA, %s, textbook kernels in %dx%d blocks", transfer,
                 settings->block_width, settings->block_height);
    else
        snprintf(text, size, "CUDA, %s, fast kernels", transfer);
}

static struct reply backend_changed(const struct controls *controls)
{
    char text[80];
    controls_describe_backend(&controls->settings, text, sizeof text);
    return say(EFFECT_SETTINGS, "back end: %s", text);
}

static bool is_on_cuda(const struct controls *controls)
{
    return controls->settings.backend == CAMSIEVE_BACKEND_CUDA;
}

static struct reply refuse_without_cuda(const struct controls *controls)
{
    if (controls->cuda_problem)
        return say(EFFECT_REFUSED, "that key needs CUDA: %s", controls->cuda_problem);
    return say(EFFECT_REFUSED, "that key needs CUDA: press c first");
}

static struct reply toggle_backend(struct controls *controls, int which)
{
    (void)which;
    if (controls->cuda_problem)
        return refuse_without_cuda(controls);
    controls->settings.backend =
        is_on_cuda(controls) ? CAMSIEVE_BACKEND_CPU : CAMSIEVE_BACKEND_CUDA;
    return backend_changed(controls);
}

static struct reply toggle_transfer(struct controls *controls, int which)
{
    (void)which;
    if (!is_on_cuda(controls))
        return refuse_without_cuda(controls);
    bool copies = controls->settings.transfer == CAMSIEVE_TRANSFER_COPY;
    controls->settings.transfer = copies ? CAMSIEVE_TRANSFER_ZERO_COPY : CAMSIEVE_TRANSFER_COPY;
    return backend_changed(controls);
}

static struct reply toggle_kernel(struct controls *controls, int which)
{
    (void)which;
    if (!is_on_cuda(controls))
        return refuse_without_cuda(controls);
    bool is_fast = controls->settings.kernel == CAMSIEVE_KERNEL_FAST;
    controls->settings.kernel = is_fast ? CAMSIEVE_KERNEL_TEXTBOOK : CAMSIEVE_KERNEL_FAST;
    return backend_changed(controls);
}

/* Shapes are ordered by threads and then by width, so any --block has a place among them. */
static int block_rank(int width, int height)
{
    return width * height * (CAMSIEVE_MAX_BLOCK_THREADS + 1) + width;
}

static struct reply step_block(struct controls *controls, int which)
{
    static const struct {
        int width, height;
    } shapes[] = {{4, 4}, {8, 8}, {1, 256}, {16, 16}, {32, 8}, {256, 1}, {32, 16}, {32, 32}};
    struct settings *settings = &controls->settings;
    if (!is_on_cuda(controls))
        return refuse_without_cuda(controls);
    if (settings->kernel != CAMSIEVE_KERNEL_TEXTBOOK)
        return say(EFFECT_REFUSED, "only the textbook kernels have a block shape: press k first");

    int now = block_rank(settings->block_width, settings->block_height), below = 0, up_to = 0;
    for (int i = 0; i < COUNT(shapes); i++) {
        below += block_rank(shapes[i].width, shapes[i].height) < now;
        up_to += block_rank(shapes[i].width, shapes[i].height) <= now;
    }
    int next = (which == 0 ? below - 1 + COUNT(shapes) : up_to) % COUNT(shapes);
    settings->block_width = shapes[next].width;
    settings->block_height = shapes[next].height;
    return backend_changed(controls);
}

/* ---- The rest ---- */

static struct reply next_view(struct controls *controls, int which)
{
    static const char *const names[VIEW_COUNT] = {"windows", "single", "split", "grid"};
    (void)which;
    controls->settings.view = (controls->settings.view + 1) % VIEW_COUNT;
    return say(EFFECT_SETTINGS, "view: %s", names[controls->settings.view]);
}

static struct reply toggle_pause(struct controls *controls, int which)
{
    (void)which;
    controls->settings.paused = !controls->settings.paused;
    return say(EFFECT_SETTINGS, controls->settings.paused ? "paused" : "resumed");
}

static struct reply toggle_black(struct controls *controls, int which)
{
    (void)which;
    controls->settings.black = !controls->settings.black;
    return say(EFFECT_SETTINGS, controls->settings.black ? "sending black until x is pressed again"
                                                         : "sending the picture again");
}

/* ---- The key table ---- */

/* A row's keys go to `act`, which is told which of them it was. A row without one flips the bool at
 * `flag` in the controls, or else just has an effect. */
static const struct binding {
    struct key_help help;
    unsigned long keys[11];
    struct reply (*act)(struct controls *controls, int which);
    size_t flag;
    enum effect effect;
    bool repeats;
} bindings[] = {
    {{"g b s m", "Grey, box, Sobel, mirror"}, {XK_g, XK_b, XK_s, XK_m}, .act = toggle_stage},
    {{"0, 1-9", "No filter; presets"},
     {XK_0, XK_1, XK_2, XK_3, XK_4, XK_5, XK_6, XK_7, XK_8, XK_9},
     .act = preset_by_digit},
    {{"Left Right", "Previous, next preset"}, {XK_Left, XK_Right}, .act = step_preset},
    {{"Up Down", "Stronger, weaker"}, {XK_Up, XK_Down}, .act = change_strength, .repeats = true},
    {{"Space", "Pause"}, {XK_space}, .act = toggle_pause},
    {{"x", "Send black"}, {XK_x}, .act = toggle_black},
    {{"p", "Snapshot"}, {XK_p}, .effect = EFFECT_SNAPSHOT},
    {{"r", "Start or stop recording"}, {XK_r}, .effect = EFFECT_RECORDING},
    {{"n", "Next camera"}, {XK_n}, .effect = EFFECT_NEXT_CAMERA},
    {{"Esc q", "Quit"}, {XK_Escape, XK_q}, .effect = EFFECT_QUIT},
    {{"v", "Next view"}, {XK_v}, .act = next_view},
    {{"f", "Full screen"}, {XK_f}, .flag = offsetof(struct controls, fullscreen)},
    {{"c", "CUDA or CPU"}, {XK_c}, .act = toggle_backend},
    {{"z", "Zero-copy or copy"}, {XK_z}, .act = toggle_transfer},
    {{"k", "Fast or textbook kernels"}, {XK_k}, .act = toggle_kernel},
    {{"[ ]", "Textbook block shape"}, {XK_bracketleft, XK_bracketright}, .act = step_block},
    {{"i", "Rates and timings"}, {XK_i}, .flag = offsetof(struct controls, rates)},
    {{"h", "Help"}, {XK_h}, .flag = offsetof(struct controls, help)},
};

const struct key_help *ui_key_help(int index)
{
    return index >= 0 && index < COUNT(bindings) ? &bindings[index].help : NULL;
}

static const struct binding *find_binding(unsigned long key, int *which)
{
    for (int i = 0; i < COUNT(bindings); i++)
        for (*which = 0; bindings[i].keys[*which]; ++*which)
            if (bindings[i].keys[*which] == key)
                return &bindings[i];
    return NULL;
}

bool controls_has_key(unsigned long key)
{
    int which;
    return find_binding(key, &which) != NULL;
}

struct reply controls_press(struct controls *controls, unsigned long key, bool is_repeat)
{
    int which;
    const struct binding *binding = find_binding(key, &which);
    if (!binding || (is_repeat && !binding->repeats))
        return (struct reply){.effect = EFFECT_NONE};

    if (binding->flag) {
        bool *flag = (bool *)((char *)controls + binding->flag);
        *flag = !*flag;
    }
    if (!binding->act)
        return (struct reply){.effect = binding->effect};

    /* A held key that reaches the end of a range would say so thirty times a second. */
    struct reply reply = binding->act(controls, which);
    return is_repeat && reply.effect == EFFECT_REFUSED ? (struct reply){.effect = EFFECT_NONE}
                                                       : reply;
}

void controls_init(struct controls *controls, const struct settings *initial,
                   const char *cuda_problem)
{
    *controls = (struct controls){.settings = *initial, .cuda_problem = cuda_problem, .preset = -1};
    stages_reset(&controls->stages, initial->chain);
    for (int i = preset_count() - 1; i >= 0; i--)
        if (strcmp(preset_at(i)->chain, camsieve_chain_text(initial->chain)) == 0)
            controls->preset = i;
}

void controls_free(struct controls *controls)
{
    stages_reset(&controls->stages, NULL);
}
