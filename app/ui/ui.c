#include "ui/ui.h"

#include "base/clock.h"
#include "base/message.h"
#include "ui/draw/painter.h"
#include "ui/keys/keys.h"
#include "ui/x11/display.h"
#include "ui/x11/windows.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Frames and keys wake the loop. The tick is for notices, and for the close button, which only
 * the toolkit hears. */
enum { TICK_MS = 100, FIRST_FRAME_WAIT_MS = 300 };

#define HINT_NS (5 * NS_PER_S)
#define RATES_PERIOD_NS (500 * NS_PER_MS)
#define RESIZE_REST_NS (80 * NS_PER_MS)
#define NOTICE_NS (2500 * NS_PER_MS)
#define NOTICE_NS_PER_BYTE (30 * NS_PER_MS)

struct ui {
    struct client client;
    struct controller *controller;
    const struct run_state *state;
    struct pipeline *pipeline;
    struct windows windows;
    struct painter painter;
    struct scene scene;             /* zeroed while there is no frame */
    struct arrangement arrangement; /* that the windows are in */
    struct pane_sizes pane_sizes;   /* that they have room for */
    int64_t resized_ns;             /* when those last changed */
    uint64_t shown_number;          /* of the last scene that was counted as shown */
    struct overlay overlay;
    struct painted {
        struct size size;
        struct overlay overlay;
    } painted[MAX_PANES];
    int64_t opened_ns; /* when the windows were first painted */
    int64_t rates_until_ns;
    bool has_seen_help, has_had_frame, has_failed;
};

/* ---- Keys ---- */

/* A held key that reaches the end of a range would say so thirty times a second. */
static void show_reply_to_held_key(void *unused, const struct reply *reply)
{
    if (!reply->is_refused)
        reply_show(unused, reply);
}

static void press_key(struct ui *ui, struct key_press press)
{
    /* Repeats that piled up would go on acting after the key was let go. */
    if (press.is_repeat && !controller_is_idle(ui->controller))
        return;
    struct command command;
    if (key_command(press.key, press.is_repeat, &command))
        controller_submit(ui->controller, &command,
                          press.is_repeat ? show_reply_to_held_key : reply_show, NULL);
    ui->has_seen_help |= ui->state->help;
    ui->rates_until_ns = 0;
}

/* ---- The overlay ---- */

static void describe_rates(struct ui *ui, const struct pipeline_status *status)
{
    char backend[80];
    run_state_describe_backend(ui->state, backend, sizeof backend);
    snprintf(ui->overlay.rates, sizeof ui->overlay.rates,
             "%s\nsource %.1f fps, filtered %.1f fps\nfilter %.2f ms, latency %.2f ms\n"
             "dropped %" PRIu64,
             backend, status->source_fps, status->filter_fps, status->filter_ms, status->latency_ms,
             status->dropped);
}

static void describe_marks(struct ui *ui, const struct pipeline_status *status)
{
    struct overlay *overlay = &ui->overlay;
    const struct settings *settings = &ui->state->settings;
    int seconds = (int)(status->recording_ns / NS_PER_S);
    overlay->recording[0] = '\0';
    if (status->recording_ns >= 0)
        snprintf(overlay->recording, sizeof overlay->recording, "● REC %d:%02d", seconds / 60,
                 seconds % 60);
    snprintf(overlay->state, sizeof overlay->state, "%s%s", settings->paused ? "PAUSED\n" : "",
             settings->black || status->is_hiding ? "SENDING BLACK" : "");
    overlay->marks_output = status->has_outputs;
    const char *waiting = ui->scene.chain ? "" : "Waiting for the first frame…";
    if (status->problems.chain[0] && !status->trouble)
        snprintf(overlay->waiting, sizeof overlay->waiting, "Sending black\n%s",
                 status->problems.chain);
    else
        snprintf(overlay->waiting, sizeof overlay->waiting, "%s",
                 status->trouble ? status->trouble : waiting);
}

static void update_overlay(struct ui *ui, const struct pipeline_status *status)
{
    struct overlay *overlay = &ui->overlay;
    int64_t now_ns = clock_now_ns();
    if (!ui->opened_ns)
        ui->opened_ns = now_ns;
    describe_marks(ui, status);

    struct notice notice = message_notice();
    int64_t lifetime_ns = NOTICE_NS + NOTICE_NS_PER_BYTE * (int64_t)strlen(notice.text);
    bool is_fresh = notice.time_ns && now_ns - MAX(notice.time_ns, ui->opened_ns) < lifetime_ns;
    const int shown_bytes = is_fresh ? (int)sizeof overlay->notice - 1 : 0;
    snprintf(overlay->notice, sizeof overlay->notice, "%.*s", shown_bytes, notice.text);

    /* Figures that changed on every frame could not be read. */
    if (!ui->state->rates) {
        overlay->rates[0] = '\0';
    } else if (now_ns >= ui->rates_until_ns) {
        describe_rates(ui, status);
        ui->rates_until_ns = now_ns + RATES_PERIOD_NS;
    }

    overlay->help = ui->state->help;
    overlay->hint = !ui->has_seen_help && now_ns - ui->opened_ns < HINT_NS;
}

/* ---- The windows ---- */

static bool take_scene(struct ui *ui)
{
    struct scene scene = {0};
    if (!pipeline_take_scene(ui->pipeline, &scene))
        return false;
    scene_release(&ui->scene);
    ui->scene = scene;
    return true;
}

/* Without a frame: the panes that are to come, without their pictures. */
static struct scene scene_to_show(const struct ui *ui)
{
    if (ui->scene.chain)
        return ui->scene;
    const struct settings *settings = &ui->state->settings;
    struct scene scene = {.chain = settings->chain, .view = settings->view};
    scene_choose_stages(&scene, camsieve_chain_length(settings->chain));
    return scene;
}

/* Windows move for another view, for full screen and to suit the first frame; never for a chain. */
static bool arrange(struct ui *ui, const struct scene *scene, bool is_first_frame)
{
    struct arrangement now = ui->arrangement;
    struct arrangement wanted = {scene->view, ui->state->fullscreen, scene->pane_count,
                                 (struct size){1280, 720}};
    if (scene->panes[0].frame)
        wanted.frame_size = scene->panes[0].stage_size;
    if (now.pane_count && wanted.view == now.view && wanted.fullscreen == now.fullscreen &&
        !is_first_frame)
        return true;

    ui->arrangement = wanted;
    ui->resized_ns = 0;
    memset(ui->painted, 0, sizeof ui->painted);
    return windows_arrange(&ui->windows, &wanted);
}

/* Each new size costs the filter thread a plan and new buffers. So of the many that a drag goes
 * through, it is told the first, and any at which the edge comes to rest. */
static void state_pane_sizes(struct ui *ui)
{
    struct pane_sizes sizes = windows_pane_sizes(&ui->windows, ui->arrangement.pane_count);
    int64_t now_ns = clock_now_ns();
    if (now_ns - ui->resized_ns >= RESIZE_REST_NS)
        pipeline_set_pane_sizes(ui->pipeline, &sizes);
    if (memcmp(&sizes, &ui->pane_sizes, sizeof sizes) != 0)
        ui->resized_ns = now_ns;
    ui->pane_sizes = sizes;
}

static bool paint_window(struct ui *ui, int index, const struct scene *scene, bool is_new)
{
    struct painted wanted = {ui->windows.list[index].size, ui->overlay}, *now = &ui->painted[index];
    if (index != ui->windows.active)
        wanted.overlay = overlay_marks_only(&ui->overlay);
    struct pane_range panes = {index, ui->windows.count > 1 ? 1 : scene->pane_count};
    char title[TITLE_SIZE];
    painter_title(scene, panes, title, sizeof title);
    if (!is_new && wanted.size.width == now->size.width && wanted.size.height == now->size.height &&
        overlay_equal(&wanted.overlay, &now->overlay) &&
        strcmp(title, ui->windows.list[index].title) == 0)
        return true;
    *now = wanted;
    return painter_paint(&ui->painter, wanted.size, scene, panes, &wanted.overlay) &&
           windows_show(&ui->windows, index, &ui->painter.picture, title);
}

static bool refresh(struct ui *ui)
{
    struct pipeline_status status = pipeline_status(ui->pipeline);
    bool is_new = take_scene(ui), has_frame = ui->scene.chain != NULL;
    struct scene scene = scene_to_show(ui);
    if (!arrange(ui, &scene, has_frame && !ui->has_had_frame))
        return false;
    ui->has_had_frame |= has_frame;
    state_pane_sizes(ui);

    update_overlay(ui, &status);
    for (int i = 0; i < ui->windows.count; i++)
        if (!paint_window(ui, i, &scene, is_new))
            return false;
    windows_pump(&ui->windows);
    if (has_frame && scene.number != ui->shown_number)
        pipeline_count_shown(ui->pipeline);
    ui->shown_number = scene.number;
    return true;
}

/* ---- In the loop ---- */

static bool serve(struct client *client)
{
    struct ui *ui = (struct ui *)client;
    for (struct key_press press;
         !controller_has_quit(ui->controller) && windows_next_key(&ui->windows, &press);)
        press_key(ui, press);
    if (controller_has_quit(ui->controller) || ui->windows.was_closed)
        return false;
    ui->has_failed = !refresh(ui);
    /* Events that Xlib has read already would not wake the loop. */
    client->timeout_ms = XPending(ui->windows.display) ? 0 : TICK_MS;
    return !ui->has_failed;
}

struct client *ui_open(struct controller *controller, struct pipeline *pipeline)
{
    struct ui *ui = calloc(1, sizeof *ui);
    if (!ui) {
        message("cannot open the windows: out of memory");
        return NULL;
    }
    ui->controller = controller;
    ui->state = controller_state(controller);
    ui->pipeline = pipeline;
    if (!display_begin(pipeline, &ui->windows) || !painter_init(&ui->painter)) {
        ui_close(&ui->client);
        return NULL;
    }
    ui->client = (struct client){serve, ConnectionNumber(ui->windows.display), TICK_MS};

    /* A first frame that comes soon saves placing the windows twice. */
    poll(&(struct pollfd){.fd = pipeline_wake_fd(pipeline), .events = POLLIN}, 1,
         FIRST_FRAME_WAIT_MS);
    return &ui->client;
}

bool ui_close(struct client *client)
{
    struct ui *ui = (struct ui *)client;
    bool ok = !ui->has_failed;
    display_end(&ui->windows);
    scene_release(&ui->scene);
    painter_free(&ui->painter);
    free(ui);
    return ok;
}
