/* A pipeline between a source and an engine that a test holds back or breaks on cue. */
#ifndef TESTS_APP_SUPPORT_PIPELINE_FIXTURE_H
#define TESTS_APP_SUPPORT_PIPELINE_FIXTURE_H

#include "fake_device.h"
#include "outputs.h"
#include "pipeline/lifecycle.h"
#include "pipeline/order.h"

#include <stdatomic.h>

#define PERIOD_NS (10 * NS_PER_MS)

extern struct pipeline_fixture {
    struct stop stop;
    struct source source;
    struct pipeline_config config;
    struct settings settings; /* as keys would change them */
    struct pipeline *pipeline;
    struct scene scene;

    atomic_int reads_begun, frames_read, frames_allowed; /* frame N is grey of value N, from 1 */
    atomic_int last_event;                               /* what follows the allowed frames */
    atomic_int runs_begun, runs_allowed, failing_run;
    atomic_int frame_width;
    atomic_uint feed;
    camsieve_frame *(*make_frame)(int number); /* in place of the grey one; may be NULL */
    atomic_int damage_reports;

    /* Of the last run that has begun. Read them while the filter thread is idle. */
    camsieve_target targets[CAMSIEVE_MAX_TARGETS];
    int target_count;
    int64_t time_ns;

    atomic_bool camera_is_off, source_is_stuck, pool_ran_dry;
} fixture;

/* cmocka fixtures. The fixture starts as a live source with windows, and the chain `grey`.
 * The second checks that every frame that arrived was filtered or counted as dropped. */
int fixture_set_up(void **state);
int fixture_tear_down(void **state);

#define PIPELINE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

/* Before the start: make the run a conversion, which ends after the allowed frames. */
void fixture_convert_to(const char *const paths[], int count);

/* Before the start: make the source a camera, and its output the fake device. */
void fixture_feed_device(bool on_demand);

void fixture_start(int frames_allowed);

/* Submit an order, and wait for its answer. */
struct answer fixture_order(enum order_kind kind);

/* Change fixture.settings; have the running pipeline accept them. */
void fixture_set_chain(const char *text);
void fixture_apply(void);

/* Whether the pipeline would wake the windows. */
bool fixture_is_awake(int timeout_ms);

/* Wait for a new fixture.scene; the first pixel of one of its panes. */
void fixture_next_scene(void);
int fixture_pane_value(int index);

/* The first byte of the first frame in a file. */
int fixture_picture_value(const char *path);

/* Wait for the run to end, and return whether it succeeded. */
bool fixture_finish_by_itself(void);

#endif
