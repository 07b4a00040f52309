/* For the tests of the pipeline and its outputs: a folder to work in, and reading videos back. */
#ifndef TESTS_APP_SUPPORT_OUTPUTS_H
#define TESTS_APP_SUPPORT_OUTPUTS_H

#include "base/clock.h"
#include "base/wait.h"
#include "camsieve.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <libavcodec/codec_id.h>

/* The limit is generous: it only bounds a failing test. */
#define AWAIT(condition)                                                                           \
    for (int64_t limit_ns = clock_now_ns() + 60 * NS_PER_S; !(condition);                          \
         wait_until_ns(-1, clock_now_ns() + 2 * NS_PER_MS))                                        \
        if (clock_now_ns() > limit_ns)                                                             \
    fail_msg("still not true: %s", #condition)

/* Work in a new, empty folder; remove it. Both are cmocka fixtures. */
int scratch_folder_enter(void **state);
int scratch_folder_leave(void **state);

/* How many files match; the first of them, valid until the next call. */
int files_matching(const char *pattern);
const char *file_matching(const char *pattern);

/* A grey or BGR frame, all of one colour (0xRRGGBB). */
camsieve_frame *plain_frame(camsieve_engine *engine, camsieve_format format, int width, int height,
                            uint32_t colour);

/* What a video file holds. No frames if it cannot be opened. */
struct video_facts {
    enum AVCodecID codec;
    int width, frame_count;
    int times_ms[64]; /* of the first frames */
    int last_time_ms;
};
struct video_facts video_facts_of(const char *path);

#endif
