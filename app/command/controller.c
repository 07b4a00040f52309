#include "command/controller.h"

#include "base/message.h"
#include "command/loader.h"
#include "pipeline/order.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The last places in the queue are kept for commands that hide. */
enum { MAX_WAITING = 1024, KEPT_FOR_HIDING = 64 };

/* A chain without files is ready within this time, and need not wait for the loop's next turn. */
enum { QUICK_LOAD_MS = 5 };

struct waiting_command {
    struct command command;
    reply_handler on_reply;
};

/* One that has been run on the state, and has no reply yet. */
struct running_command {
    struct outcome outcome;
    reply_handler on_reply;
};

struct controller {
    struct pipeline *pipeline;
    struct run_state state;
    struct stages accepted; /* the last that the filter thread did not refuse */
    struct loader loader;
    bool is_quitting, has_quit;

    /* Two rings, whose counts only grow. */
    struct waiting_command waiting[MAX_WAITING];
    unsigned submitted, started;
    struct running_command running[MAX_ORDERS];
    unsigned replied; /* those from here to `started` are running */
};

static struct running_command *running_at(struct controller *controller, unsigned number)
{
    return &controller->running[number % MAX_ORDERS];
}

static bool is_an_order(enum effect effect)
{
    return effect == EFFECT_SETTINGS || effect == EFFECT_CHAIN || effect == EFFECT_SNAPSHOT ||
           effect == EFFECT_RECORDING || effect == EFFECT_NEXT_CAMERA;
}

static bool is_a_load(enum effect effect)
{
    return effect == EFFECT_PRESET || effect == EFFECT_STAGES;
}

/* ---- Starting commands ---- */

static void place_order(struct controller *controller, enum effect effect, bool ends_hiding)
{
    struct order order = {.is_followed = controller->submitted != controller->started,
                          .ends_hiding = ends_hiding};
    if (effect == EFFECT_SNAPSHOT)
        order.kind = ORDER_SNAPSHOT;
    else if (effect == EFFECT_RECORDING)
        order.kind = ORDER_TOGGLE_RECORDING;
    else if (effect == EFFECT_NEXT_CAMERA)
        order.kind = ORDER_NEXT_CAMERA;
    else
        order.settings = controller->state.settings;
    if (is_an_order(effect))
        pipeline_submit(controller->pipeline, &order);
}

/* Go on with the command that has just been run. New stages are loaded, and a new chain prepared,
 * before the filter thread hears of it: meanwhile frames flow through the old one. */
static void pass_on(struct controller *controller, const struct outcome *outcome, bool ends_hiding)
{
    const struct run_state *state = &controller->state;
    struct size input_size = pipeline_status(controller->pipeline).input_size;
    enum effect effect = outcome->effect;
    if (is_a_load(effect))
        loader_start(&controller->loader, command_chain_to_load(state, outcome));
    else if (effect == EFFECT_CHAIN && input_size.width)
        loader_prepare(&controller->loader, state->settings.chain, input_size);
    else
        place_order(controller, effect, ends_hiding);
}

static void finish_loading(struct controller *controller, int timeout_ms)
{
    struct loader *loader = &controller->loader;
    struct outcome *outcome = &running_at(controller, controller->started - 1)->outcome;
    while (loader->is_busy && loader_finish(loader, timeout_ms)) {
        if (outcome->effect == EFFECT_CHAIN) {
            place_order(controller, EFFECT_CHAIN, false);
        } else {
            *outcome = command_take_chain(&controller->state, outcome->effect, loader->chain,
                                          loader->status, loader->problem);
            camsieve_chain_release(loader->chain);
            pass_on(controller, outcome, false);
        }
    }
}

/* Each command builds on the chain before it, so it waits until that one is certain. */
static bool may_start_next(struct controller *controller)
{
    unsigned running = controller->started - controller->replied;
    if (controller->started == controller->submitted || running == MAX_ORDERS)
        return false;
    enum effect last = running_at(controller, controller->started - 1)->outcome.effect;
    return !running || (last != EFFECT_CHAIN && !is_a_load(last));
}

static void start_next(struct controller *controller)
{
    const struct waiting_command *next = &controller->waiting[controller->started % MAX_WAITING];
    struct running_command *running = running_at(controller, controller->started++);
    running->on_reply = next->on_reply;
    running->outcome = command_run(&controller->state, &next->command);
    pass_on(controller, &running->outcome, next->command.row->timing == COMMAND_HIDES);
    finish_loading(controller, QUICK_LOAD_MS);
}

/* ---- Replies ---- */

static void settle_chain(struct controller *controller, bool is_refused)
{
    struct run_state *state = &controller->state;
    if (is_refused)
        stages_copy(&state->stages, &controller->accepted);
    else
        stages_copy(&controller->accepted, &state->stages);
    state->settings.chain = state->stages.on;
}

/* False if the oldest running command is not done yet, or there is none. */
static bool reply_to_oldest(struct controller *controller)
{
    const struct running_command *oldest = running_at(controller, controller->replied);
    enum effect effect = oldest->outcome.effect;
    struct answer answer = {.is_refused = effect == EFFECT_REFUSED};
    if (controller->replied == controller->started || is_a_load(effect) ||
        (is_an_order(effect) && !pipeline_take_answer(controller->pipeline, &answer)))
        return false;

    if (effect == EFFECT_CHAIN)
        settle_chain(controller, answer.is_refused);
    controller->has_quit |= effect == EFFECT_QUIT;
    controller->replied++;
    bool pipeline_has_spoken = is_an_order(effect) && (answer.is_refused || answer.text[0]);
    oldest->on_reply(answer.is_refused, pipeline_has_spoken ? answer.text : oldest->outcome.text);
    return true;
}

void controller_advance(struct controller *controller)
{
    struct pipeline_status status = pipeline_status(controller->pipeline);
    memcpy(controller->state.cuda_problem, status.problems.cuda, sizeof status.problems.cuda);
    finish_loading(controller, 0);
    for (;;) {
        if (reply_to_oldest(controller))
            continue;
        if (!may_start_next(controller))
            return;
        start_next(controller);
    }
}

/* ---- Submitting ---- */

static void enqueue(struct controller *controller, const struct command *command,
                    reply_handler on_reply)
{
    bool hides = command->row->timing == COMMAND_HIDES;
    if (controller->submitted - controller->started >=
        MAX_WAITING - (hides ? 0 : KEPT_FOR_HIDING)) {
        on_reply(true, "too many commands are waiting; try again in a moment");
        return;
    }
    if (hides)
        pipeline_hide(controller->pipeline);
    controller->is_quitting = command->row->effect == EFFECT_QUIT;
    controller->waiting[controller->submitted++ % MAX_WAITING] =
        (struct waiting_command){*command, on_reply};
    controller_advance(controller);
}

void controller_submit(struct controller *controller, const struct command *command,
                       reply_handler on_reply)
{
    if (controller->is_quitting)
        return;
    if (command->row->timing != COMMAND_AT_ONCE) {
        enqueue(controller, command, on_reply);
        return;
    }
    struct outcome outcome = command_run(&controller->state, command);
    struct command quit;
    if (outcome.effect == EFFECT_QUIT && command_parse("quit", &quit))
        enqueue(controller, &quit, on_reply);
    else
        on_reply(false, outcome.text);
}

/* ---- The rest ---- */

struct controller *controller_create(struct pipeline *pipeline, const struct settings *initial,
                                     bool fullscreen)
{
    struct controller *controller = calloc(1, sizeof *controller);
    if (!controller || !loader_open(&controller->loader)) {
        message("cannot start: %s", strerror(errno));
        free(controller);
        return NULL;
    }
    controller->pipeline = pipeline;
    run_state_init(&controller->state, initial);
    controller->state.fullscreen = fullscreen;
    settle_chain(controller, false);
    return controller;
}

void controller_finish(struct controller *controller)
{
    while (!controller_is_idle(controller)) {
        struct pollfd fds[CONTROLLER_FDS];
        controller_watch(controller, fds);
        poll(fds, CONTROLLER_FDS, -1);
        controller_advance(controller);
    }
    loader_close(&controller->loader);
    stages_reset(&controller->accepted, NULL);
    run_state_free(&controller->state);
    free(controller);
}

void controller_watch(const struct controller *controller, struct pollfd fds[CONTROLLER_FDS])
{
    fds[0] = (struct pollfd){pipeline_answer_fd(controller->pipeline), POLLIN, 0};
    fds[1] = (struct pollfd){controller->loader.fd, POLLIN, 0};
}

const struct run_state *controller_state(const struct controller *controller)
{
    return &controller->state;
}

bool controller_is_idle(const struct controller *controller)
{
    return controller->replied == controller->submitted;
}

bool controller_has_quit(const struct controller *controller)
{
    return controller->has_quit;
}
