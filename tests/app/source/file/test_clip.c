/* Which frame a clip gives for which time, and what that costs. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define H264 "-c:v libx264 -preset veryfast -crf 10 -pix_fmt yuv420p -sc_threshold 0 "
#define HOUR_MS INT64_C(3600000)

static const struct kind {
    const char *name, *options;
    bool can_seek;
} kinds[] = {
    {"a.mp4", H264 "-g 50 -x264-params open-gop=1", true},
    {"a.mkv", H264 "-g 50 -output_ts_offset 5", true},
    {"a.avi", "-c:v mpeg4 -bf 2 -q:v 1 -g 50", true},
    {"a.mov", "-c:v mjpeg -q:v 1 -pix_fmt yuvj420p", true},
    {"a.y4m", "-pix_fmt yuv420p", true},
    {"a.ts", H264, false},
    {"a.h264", H264, false},
    {"a.gif", "", false},
    {"a.apng", "", false},
};

static void expect(const char *name, int64_t time_ms, int number)
{
    const int got = number_at_ms(time_ms);
    if (got != number)
        fail_msg("%s at %lld ms: frame %d, not %d (%s)", name, (long long)time_ms, got, number,
                 got < 0 ? reading.problem : "no failure");
}

static void every_kind_loops_from_the_first_time_asked(void **state)
{
    enum { FRAMES = 7, ORIGIN_MS = -1234 };
    for (const struct kind *kind = kinds; kind < kinds + LENGTH(kinds); kind++) {
        make_numbered(kind->name, FRAMES, kind->options);
        open_clip(kind->name);
        for (int ms = 0; ms < 2500; ms += 33) {
            expect(kind->name, ORIGIN_MS + ms, ms / 100 % FRAMES);
            expect(kind->name, ORIGIN_MS + ms, ms / 100 % FRAMES);
        }
        expect(kind->name, 555, 0); /* an earlier time */
        expect(kind->name, 705, 1);

        /* The length is found on the way, if it is not known. */
        open_clip(kind->name);
        expect(kind->name, 0, 0);
        expect(kind->name, HOUR_MS + 250, (HOUR_MS + 250) / 100 % FRAMES);
        expect(kind->name, 999 * HOUR_MS, 999 * HOUR_MS / 100 % FRAMES);
        assert_in_range(reading.packets, 0, 100);
    }
}

static void a_variable_rate_and_the_last_delay_are_kept(void **state)
{
    static const struct kind slowing[] = {
        {.name = "a.gif", .options = "-final_delay 70"},
        {.name = "a.apng", .options = "-final_delay 7/10"},
        {.name = "a.mkv", .options = "-c:v ffv1"},
    };
    for (int i = 0; i < LENGTH(slowing); i++) {
        char options[256];
        snprintf(options, sizeof options, "-vf 'setpts=N*N' -fps_mode passthrough %s",
                 slowing[i].options);
        make_numbered(slowing[i].name, 4, options);
        open_clip(slowing[i].name);
        const int starts_ms[] = {0, 100, 400, 900, i < 2 ? 1600 : 1000};
        for (int frame = 0; frame < 12; frame++) {
            const int pass_ms = frame / 4 * starts_ms[4];
            expect(slowing[i].name, pass_ms + starts_ms[frame % 4], frame % 4);
            expect(slowing[i].name, pass_ms + starts_ms[frame % 4 + 1] - 1, frame % 4);
        }
    }
}

static void rounded_times_neither_repeat_nor_skip_a_frame(void **state)
{
    make_numbered("a.mkv", 30, "-vf settb=1/30,setpts=N -r 30 -c:v ffv1");
    open_clip("a.mkv");
    for (int frame = 0; frame < 90; frame++)
        assert_int_equal(number_at_ns(frame * NS_PER_S / 30), frame % 30);
}

static void a_jump_in_a_long_film_decodes_little(void **state)
{
    enum { FRAMES = 2000 };
    static const int64_t times_ms[] = {0, 150050, 150150, 190000, HOUR_MS + 77700, 5 * HOUR_MS + 1};
    for (const struct kind *kind = kinds; kind->can_seek; kind++) {
        make_numbered(kind->name, FRAMES, kind->options);
        open_clip(kind->name);
        for (int i = 0; i < LENGTH(times_ms); i++) {
            reading.packets = 0;
            expect(kind->name, times_ms[i], (int)(times_ms[i] / 100 % FRAMES));
            assert_in_range(reading.packets, 0, 200);
        }
    }
}

static void without_a_key_frame_in_reach_it_plays_on_from_300_frames_later(void **state)
{
    static const struct kind stubborn[] = {
        {.name = "a.gif", .options = ""},
        {.name = "a.ts", .options = H264},
        {.name = "a.mp4", .options = H264 "-g 9999"},
    };
    for (const struct kind *kind = stubborn; kind < stubborn + LENGTH(stubborn); kind++) {
        make_numbered(kind->name, 1000, kind->options);
        open_clip(kind->name);
        expect(kind->name, 0, 0);
        expect(kind->name, HOUR_MS, 300);
        expect(kind->name, HOUR_MS, 300);
        expect(kind->name, HOUR_MS + 200, 302);
        assert_in_range(reading.packets, 300, 340);
    }
}

/* A pause lets the thread fill its queue, and perhaps meet the end of the file. */
static void how_far_the_thread_is_ahead_changes_nothing(void **state)
{
    enum { CALLS = 40 };
    static const int steps_ms[] = {0, 40, 100, 700, 9000, 33000, 34800, 500000, -5};
    static const char *const names[] = {"a.mp4", "a.ts"};
    for (int kind = 0; kind < LENGTH(names); kind++) {
        make_numbered(names[kind], 350, H264 "-g 340");
        int numbers[2][CALLS];
        for (int pauses = 0; pauses < 2; pauses++) {
            open_clip(names[kind]);
            unsigned seed = 1;
            int64_t time_ms = 0;
            for (int call = 0; call < CALLS; call++) {
                time_ms += steps_ms[rand_r(&seed) % LENGTH(steps_ms)];
                numbers[pauses][call] = number_at_ms(time_ms);
                assert_in_range(numbers[pauses][call], 0, 349);
                usleep(pauses * 5000);
            }
        }
        assert_memory_equal(numbers[0], numbers[1], sizeof numbers[0]);
    }
}

static void the_ends_of_time_are_survived(void **state)
{
    make_numbered("a.mp4", 5, H264);
    open_clip("a.mp4");
    assert_int_equal(number_at_ns(INT64_MIN), 0);
    assert_in_range(number_at_ns(INT64_MAX), 0, 4);
    assert_int_equal(number_at_ns(INT64_MIN), 0);
}

static void it_decodes_only_a_little_ahead(void **state)
{
    make_numbered("a.mkv", 100, "-c:v ffv1");
    open_clip("a.mkv");
    expect("a.mkv", 0, 0);
    usleep(50000);
    assert_in_range(reading.packets, 2, 6);

    make_numbered("one.mkv", 1, "-c:v ffv1");
    open_clip("one.mkv");
    for (int ms = 0; ms < 5000; ms += 100)
        expect("one.mkv", ms, 0);
    assert_int_equal(reading.probes, 1);
}

static void a_few_buffers_serve_for_ever_and_outlive_the_clip(void **state)
{
    make_numbered("a.mkv", 20, "-c:v ffv1");
    open_clip("a.mkv");
    const uint8_t *buffers[16];
    int count = 0;
    camsieve_frame *first = frame_at(0, 96, 32);
    for (int i = 0; i < 200; i++) {
        camsieve_frame *frame = frame_at(i * NS_PER_S / 10, 96, 32);
        int known = 0;
        while (known < count && buffers[known] != pixel_of(frame, 0, 0))
            known++;
        assert_true(known < LENGTH(buffers));
        buffers[known] = pixel_of(frame, 0, 0);
        count += known == count;
        camsieve_frame_release(frame);
    }
    close_clip();
    assert_in_range(*pixel_of(first, 8, 8), 7, 9);
    camsieve_frame_release(first);
}

static void expect_level(int64_t time_ms, int width, int height, int x, int y, int level)
{
    camsieve_frame *frame = frame_at(time_ms * NS_PER_MS, width, height);
    assert_non_null(frame);
    assert_in_range(pixel_of(frame, x, y)[1] + 4, level, level + 8);
    camsieve_frame_release(frame);
}

static void it_covers_whatever_size_is_asked_for(void **state)
{
    make_numbered("a.mkv", 40, "-c:v ffv1");
    open_clip("a.mkv");
    expect("a.mkv", 0, 0);
    expect_level(3500, 96, 32, 0, 0, 8 + 16 * 3); /* 35 is 0x023 */
    expect_level(3500, 9, 33, 0, 0, 8 + 16 * 2);  /* only the middle band is left */
    expect_level(3500, 1, 1, 0, 0, 8 + 16 * 2);
    expect("a.mkv", 3600, 36);
}

static void its_own_size_may_change(void **state)
{
    make_numbered("small.h264", 3, H264);
    make_numbered("large.h264", 2, H264 "-vf scale=96:32:flags=neighbor");
    shell("cat small.h264 large.h264 >both.h264");
    open_clip("both.h264");
    for (int frame = 0; frame < 10; frame++)
        expect("both.h264", INT64_C(100) * frame, frame % 5 % 3);
}

static void it_is_turned_upright_and_lies_over_black(void **state)
{
    make_numbered("plain.mp4", 6, H264);
    /* The matrix of the track's header, for a quarter turn clockwise. */
    shell("python3 -c \"import struct; d = bytearray(open('plain.mp4', 'rb').read());"
          "struct.pack_into('>5i', d, d.index(b'tkhd') + 44, 0, 65536, 0, -65536, 0);"
          "open('turned.mp4', 'wb').write(d)\"");
    open_clip("turned.mp4");
    expect_level(0, CLIP_HEIGHT, CLIP_WIDTH, 8, 4, 8);
    expect_level(500, CLIP_HEIGHT, CLIP_WIDTH, 8, 4, 8 + 16 * 5);
    expect_level(500, CLIP_HEIGHT, CLIP_WIDTH, 8, 24, 8);

    ffmpeg("color=0xc8c8c840:s=16x16,format=rgba", "-frames:v 2 -c:v qtrle", "clear.mov");
    open_clip("clear.mov");
    expect_level(0, 8, 8, 4, 4, 50);
}

static void a_still_is_left_to_the_picture_reader_undecoded(void **state)
{
    static const char *const names[] = {"a.png", "a.jpg", "a.gif", "a.bmp", "a.tiff", "a.apng"};
    for (int i = 0; i < LENGTH(names); i++) {
        make_numbered(names[i], 1, "");
        assert_int_equal(try_clip(names[i]), CAMSIEVE_OK);
        assert_null(reading.clip.frame_at);
        assert_int_equal(reading.probes + reading.packets, 0);
    }
    shell("cat a.png a.png >two.png");
    open_clip("two.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_kind_loops_from_the_first_time_asked),
        TEST(a_variable_rate_and_the_last_delay_are_kept),
        TEST(rounded_times_neither_repeat_nor_skip_a_frame),
        TEST(a_jump_in_a_long_film_decodes_little),
        TEST(without_a_key_frame_in_reach_it_plays_on_from_300_frames_later),
        TEST(how_far_the_thread_is_ahead_changes_nothing),
        TEST(the_ends_of_time_are_survived),
        TEST(it_decodes_only_a_little_ahead),
        TEST(a_few_buffers_serve_for_ever_and_outlive_the_clip),
        TEST(it_covers_whatever_size_is_asked_for),
        TEST(its_own_size_may_change),
        TEST(it_is_turned_upright_and_lies_over_black),
        TEST(a_still_is_left_to_the_picture_reader_undecoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
