/* An on-demand PipeWire camera that nobody reads, as the systemd unit keeps one ready. */
#include "base/clock.h"
#include "base/wait.h"
#include "live_run.h"

#include <string.h>
#include <unistd.h>

enum { PATIENCE_S = 10, SETTLE_MS = 2000, WATCH_MS = 10000 };

/* Without a session manager or a bus, the server touches no device and nothing of the user's. */
static struct child start_server(struct suite *suite)
{
    struct child server = {.skipped =
                               child_run(suite, DISCARD, WORDS("pipewire", "--version")).skipped};
    if (!server.skipped)
        server = child_start(suite, NO_OUTPUT,
                             WORDS("env", "DBUS_SESSION_BUS_ADDRESS=unix:path=no-bus",
                                   "DBUS_SYSTEM_BUS_ADDRESS=unix:path=no-bus", "pipewire"));
    const int64_t deadline_ns = clock_now_ns() + PATIENCE_S * NS_PER_S;
    while (!child_has_ended(&server) && access("pipewire-0", F_OK) != 0 &&
           clock_now_ns() < deadline_ns)
        wait_until_ns(-1, clock_now_ns() + 10 * NS_PER_MS);
    return server;
}

static bool has_node(const json_t *objects, const char *name)
{
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const char *found;
        if (json_unpack(json_array_get(objects, i), "{s:{s:{s:s}}}", "info", "props", "node.name",
                        &found) == 0 &&
            strcmp(found, name) == 0)
            return true;
    }
    return false;
}

/* It returns a note's number, or 0. */
static int await_node(struct suite *suite, const char *name)
{
    const int64_t deadline_ns = clock_now_ns() + PATIENCE_S * NS_PER_S;
    do {
        int skipped = child_run(suite, "nodes.json", WORDS("pw-dump", "--no-colors")).skipped;
        json_t *objects = json_load_file("nodes.json", JSON_DISABLE_EOF_CHECK, NULL);
        bool is_there = has_node(objects, name);
        json_decref(objects);
        unlink("nodes.json");
        if (skipped || is_there)
            return skipped;
    } while (wait_until_ns(-1, clock_now_ns() + 100 * NS_PER_MS) && clock_now_ns() < deadline_ns);
    return results_fault(suite, "FAILED: PipeWire has no node %s", name);
}

/* The demo never sleeps, so the run has the tests' camera as its input. */
void part_standby(struct suite *suite)
{
    struct child server = start_server(suite), camera = {.skipped = server.skipped};
    if (!camera.skipped)
        camera =
            child_start(suite, NO_OUTPUT, WORDS("./pipewire-camera", "lens", "YUY2:1920x1080@30"));
    int skipped = camera.skipped ? camera.skipped : await_node(suite, "lens");
    struct live_run run =
        live_run_start(suite, skipped, NO_OUTPUT,
                       WORDS("pipewire:lens", "--headless", "-o", "pipewire", "--on-demand"));
    if (!run.skipped) /* a run that offers no camera would be idle too */
        run.skipped = await_node(suite, "camsieve");
    live_run_watch(&run, SETTLE_MS);
    struct figure percent = {run.skipped ? 0 : child_cpu_pct(&run.child, WATCH_MS / suite->shrink),
                             0};
    live_run_ask(&run, WORDS("get", "readers"), "off");
    percent.skipped = live_run_finish(&run).skipped;
    child_finish(suite, &camera, true);
    child_finish(suite, &server, true);
    results_check(suite,
                  (struct check){"An on-demand PipeWire camera that nobody reads",
                                 "percent of one core", percent, .measure = VALUE_AT_MOST, 0.5});
}
