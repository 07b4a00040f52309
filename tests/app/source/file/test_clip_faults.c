/* Clips that are refused, and clips that go wrong while they play. */
#include "fixture.h"

/* Each frame is a key frame of one size, and the file is much larger than FFmpeg's buffer. */
#define RAW "-c:v rawvideo -pix_fmt yuv420p"
enum { RAW_FRAMES = 200 };

static void expect_refusal(const char *name, const char *cause)
{
    assert_int_equal(try_clip(name), CAMSIEVE_ERROR_CHAIN);
    assert_null(reading.clip.frame_at);
    assert_problem_has(cause);
}

/* Overwrite the start of some of a file's JPEGs, counted from 0. */
static void break_jpegs(const char *name, int first, int count)
{
    shell("python3 -c \"import re; d = bytearray(open('%s', 'rb').read());"
          "[d.__setitem__(slice(m.start(), m.start() + 9), bytes(9))"
          " for m in list(re.finditer(b'\\xff\\xc0', bytes(d)))[%d:%d]];"
          "open('%s', 'wb').write(d)\"",
          name, first, first + count, name);
}

static void what_cannot_play_is_refused_at_once(void **state)
{
    shell("mkdir folder && mkfifo pipe && touch empty && echo words >text");
    expect_refusal("folder", "a folder");
    expect_refusal("pipe", "a pipe");
    expect_refusal("/dev/null", "a device");
    expect_refusal("file:///clip.mp4", "an address");
    expect_refusal("empty", "is empty");
    expect_refusal("text", "is text");
    ffmpeg("sine=d=0.1", "", "sound.wav");
    expect_refusal("sound.wav", "no video");

    make_numbered("a.mp4", 5, "-c:v mpeg4");
    shell("head -c 200 a.mp4 >cut.mp4");
    expect_refusal("cut.mp4", "damaged");
    make_numbered("a.mov", 5, "-c:v mjpeg -pix_fmt yuvj420p");
    break_jpegs("a.mov", 0, 1);
    expect_refusal("a.mov", "it is damaged");
}

static void a_missing_file_is_left_to_the_picture_reader(void **state)
{
    assert_int_equal(try_clip("gren"), CAMSIEVE_OK);
    assert_null(reading.clip.frame_at);
}

static void the_frame_before_a_broken_one_stays_longer(void **state)
{
    make_numbered("a.mov", 5, "-c:v mjpeg -q:v 1 -pix_fmt yuvj420p");
    break_jpegs("a.mov", 2, 1);
    open_clip("a.mov");
    static const int numbers[] = {0, 1, 1, 3, 4};
    for (int frame = 0; frame < 15; frame++)
        assert_int_equal(number_at_ms(INT64_C(100) * frame), numbers[frame % 5]);
}

static void a_long_ruined_stretch_ends_the_pass(void **state)
{
    make_numbered("a.mov", 1110, "-c:v mjpeg -q:v 1 -pix_fmt yuvj420p");
    break_jpegs("a.mov", 3, 1100);
    open_clip("a.mov");
    for (int frame = 0; frame < 7; frame++)
        assert_int_equal(number_at_ms(INT64_C(100) * frame), frame % 3);
}

/* How many frames there are to a pass, having checked two passes. */
static int count_loop(int64_t origin_ms)
{
    assert_int_equal(number_at_ms(origin_ms), 0);
    int count = 1;
    while (number_at_ms(origin_ms + INT64_C(100) * count) == count)
        count++;
    for (int frame = 0; frame <= count; frame++)
        assert_int_equal(number_at_ms(origin_ms + INT64_C(100) * (count + frame)), frame % count);
    return count;
}

static void a_cut_file_loops_what_it_holds(void **state)
{
    make_numbered("a.mkv", RAW_FRAMES, RAW);
    shell("head -c 60000 a.mkv >cut.mkv");
    open_clip("cut.mkv");
    const int count = count_loop(0);
    assert_in_range(count, 45, 52);

    /* The header's length is wrong, and the index is gone. */
    open_clip("cut.mkv");
    assert_int_equal(number_at_ms(0), 0);
    assert_int_equal(number_at_ms(1000000), 10000 % count);

    open_clip("a.mkv");
    shell("truncate -s 180000 a.mkv");
    assert_in_range(count_loop(0), 145, 156);
}

static void a_deleted_or_replaced_file_plays_on(void **state)
{
    make_numbered("a.mkv", RAW_FRAMES, RAW);
    open_clip("a.mkv");
    shell("rm a.mkv");
    assert_int_equal(count_loop(0), RAW_FRAMES);
    make_numbered("a.mkv", 3, RAW);
    assert_int_equal(count_loop(0), RAW_FRAMES);
}

static void an_emptied_file_fails_until_it_is_whole_again(void **state)
{
    make_numbered("a.mkv", RAW_FRAMES, RAW);
    open_clip("a.mkv");
    shell("cp a.mkv whole.mkv && truncate -s 0 a.mkv");
    int64_t time_ms = 0;
    while (number_at_ms(time_ms) >= 0)
        assert_true((time_ms += 100) < INT64_C(200) * RAW_FRAMES);
    assert_problem_has("is empty");
    assert_int_equal(number_at_ms(time_ms += 1000), -1);

    shell("cat whole.mkv >a.mkv");
    assert_int_equal(number_at_ms(time_ms + 999), -1);
    assert_int_equal(count_loop(time_ms + 1000), RAW_FRAMES);
}

static void a_caller_that_keeps_every_frame_is_refused(void **state)
{
    make_numbered("a.mkv", 5, RAW);
    open_clip("a.mkv");
    camsieve_frame *kept[100];
    int count = 0;
    while ((kept[count] = frame_at(count * NS_PER_S / 10, 8, 8)))
        assert_true(++count < LENGTH(kept));
    assert_problem_has("in use");
    assert_true(count > 32);
    for (int i = 0; i < count; i++)
        camsieve_frame_release(kept[i]);
    assert_int_equal(count_loop(0), 5);
}

static void an_impossible_size_is_refused(void **state)
{
    make_numbered("a.mkv", 5, RAW);
    open_clip("a.mkv");
    assert_null(frame_at(0, 0, 0));
    assert_problem_has("no pixels");
    assert_null(frame_at(0, CAMSIEVE_MAX_SIDE + 1, 1));
    assert_problem_has("16384");
}

static void it_closes_at_any_point_of_its_work(void **state)
{
    make_numbered("a.mkv", 3, RAW);
    for (int calls = 0; calls < 20; calls++) {
        open_clip("a.mkv");
        for (int call = 0; call < calls; call++)
            assert_int_equal(number_at_ms(INT64_C(100) * call), call % 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(what_cannot_play_is_refused_at_once),
        TEST(a_missing_file_is_left_to_the_picture_reader),
        TEST(the_frame_before_a_broken_one_stays_longer),
        TEST(a_long_ruined_stretch_ends_the_pass),
        TEST(a_cut_file_loops_what_it_holds),
        TEST(a_deleted_or_replaced_file_plays_on),
        TEST(an_emptied_file_fails_until_it_is_whole_again),
        TEST(a_caller_that_keeps_every_frame_is_refused),
        TEST(an_impossible_size_is_refused),
        TEST(it_closes_at_any_point_of_its_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
