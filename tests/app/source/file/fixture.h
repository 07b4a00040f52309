/* A folder of its own for each test, files that FFmpeg makes in it, and a clip to play them. */
#ifndef TESTS_APP_SOURCE_FILE_FIXTURE_H
#define TESTS_APP_SOURCE_FILE_FIXTURE_H

#include "base/clock.h"
#include "camsieve.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>

#include <cmocka.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define TEST(name) cmocka_unit_test_setup_teardown(name, reading_set_up, reading_tear_down)

enum { CLIP_WIDTH = 48, CLIP_HEIGHT = 16 };

extern struct reading {
    camsieve_clip clip;
    char problem[256];  /* of the last failure */
    atomic_int packets; /* sent to libavcodec */
    atomic_int probes;  /* of a file's streams, each of which decodes */
} reading;

int reading_set_up(void **state);
int reading_tear_down(void **state);

/* These fail the test unless the command succeeds. */
void shell(const char *format, ...) __attribute__((format(printf, 1, 2)));
void ffmpeg(const char *source_graph, const char *options, const char *name);

/* Ten frames a second unless the options change that. Each shows its number, up to 4,095. */
void make_numbered(const char *name, int frames, const char *options);

/* Each closes the clip that there was. */
camsieve_status try_clip(const char *name);
void open_clip(const char *name);
void close_clip(void);

/* NULL after a failure. */
camsieve_frame *frame_at(int64_t time_ns, int width, int height);

/* The number of the frame at that time, or -1 after a failure. */
int number_at_ns(int64_t time_ns);
int number_at_ms(int64_t time_ms);

/* Of a grey or BGR frame. */
const uint8_t *pixel_of(const camsieve_frame *frame, int x, int y);

void assert_problem_has(const char *text);

#endif
