/* The person filters on the CPU. */
#include "comparison.h"
#include "conversion.h"
#include "cores.h"
#include "net/locate.h"
#include "network.h"
#include "person.h"
#include "python_case.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- `portrait` on one core ---- */

/* Both sides must do the job. Blurring the room also takes its noise away, which changes each
 * sample by several levels; the person, but for the outline, must stay as they are. */
static int check_blur(struct suite *suite, const char *who, struct bitmap input,
                      const uint8_t *mask, struct bitmap result)
{
    double change[2] = {0}, samples[2] = {0};
    for (int y = 0; y < input.height; y++) {
        for (int x = 0; x < 3 * input.width; x++) {
            bool is_person = mask[y * input.width + x / 3] >= 128;
            change[is_person] += abs(bitmap_at(&input, 0, y)[x] - bitmap_at(&result, 0, y)[x]) > 1;
            samples[is_person]++;
        }
    }
    double room_pct = 100 * change[0] / samples[0], person_pct = 100 * change[1] / samples[1];
    if (room_pct > 60 && person_pct < 30)
        return 0;
    return results_fault(suite, "FAILED: %s changes %.0f%% of the room, and %.0f%% of the person",
                         who, room_pct, person_pct);
}

/* The workload's frames, one after the other without padding, and then room for the peer's answer
 * and the first frame's mask. */
struct plain_frames {
    struct bitmap first, answer;
    size_t frame_bytes;
    uint8_t *mask;
};

static struct plain_frames draw_plain_frames(const struct workload *workload)
{
    int width = workload->spec.width, height = workload->spec.height, count = workload->rotation;
    size_t bytes = 3 * (size_t)width * (size_t)height;
    struct bitmap frame = {calloc((size_t)count + 2, bytes), 3 * (size_t)width, width, height, 3};
    if (!frame.pixels)
        die("out of memory");
    struct plain_frames frames = {frame, frame, bytes, frame.pixels + (count + 1) * bytes};
    frames.answer.pixels += count * bytes;
    for (int i = 0; i < count; i++, frame.pixels += bytes)
        person_draw(i, count, frame, i == 0 ? frames.mask : NULL);
    return frames;
}

static void time_portrait(struct suite *suite, const char *model_path, struct check *check)
{
    enum { ENTRY_MS = 2000 };
    struct workload workload;
    suite_workload_open(&workload, suite, CAMSIEVE_FORMAT_BGR, 1280, 720);
    workload_show_person(&workload);
    suite_workload_set_chain(&workload, suite, "portrait", 1, CAMSIEVE_FORMAT_BGR);
    struct plain_frames frames = draw_plain_frames(&workload);
    char width[16], height[16];
    snprintf(width, sizeof width, "%d", workload.spec.width);
    snprintf(height, sizeof height, "%d", workload.spec.height);

    struct python_case python;
    python_case_open(&python, suite,
                     (struct python_job){"python/mediapipe_blur.py",
                                         {model_path, width, height},
                                         frames.first.pixels,
                                         frames.frame_bytes * (size_t)workload.rotation,
                                         frames.answer.pixels,
                                         frames.frame_bytes});
    struct comparison comparison = {.suite = suite, .name = check->where, .guest = &python.base};
    const struct figure *ours = comparison_add_engine(&comparison, &workload, ONE_CORE);
    comparison_run(&comparison, ENTRY_MS);
    check->ours = *ours;
    check->theirs = python_case_close(&python);

    if (!check->ours.skipped)
        check->ours.skipped = check_blur(suite, "portrait", frames.first, frames.mask,
                                         bitmap_of(workload.expected[0]));
    if (!check->theirs.skipped) {
        check->theirs.skipped =
            check_blur(suite, python.description, frames.first, frames.mask, frames.answer);
        results_note(suite,
                     "%s: Linux-Fake-Background-Webcam's steps, with one network to "
                     "camsieve's two",
                     python.description);
    }
    results_add(suite, check->where, check->against, check->theirs);
    free(frames.first.pixels);
    suite_workload_close(&workload);
}

/* ---- The whole program on two cores ---- */

static void check_call_rate(struct suite *suite, int skipped)
{
    enum { ROUNDS = 2 };
    struct clip clip = clip_named(suite, "person.avi");
    struct figure best_ms = {.skipped = skipped};
    if (!cores_hold(2) && !skipped)
        best_ms.skipped = results_note(suite, "there is only one processor");
    if (!best_ms.skipped)
        clip_write_person_mjpeg(&clip);
    for (int round = 0; !best_ms.skipped && round < ROUNDS; round++) {
        struct outcome run = convert(suite, clip.frames, DISCARD,
                                     WORDS("./camsieve", "-b", "cpu", "--threads", "2", clip.path,
                                           "-f", "call", "-o", "-", "--stats", STATS_FILE));
        keep_best(&best_ms, &run, run.wall_s, clip.frames);
    }
    cores_release();
    unlink(clip.path);

    const char *where = "Whole process, 1080p MJPEG of a person, call, to Y4M";
    results_add(suite, where, "camsieve", best_ms);
    struct figure fps = {best_ms.skipped ? 0 : 1000 / best_ms.value, best_ms.skipped};
    results_check(suite,
                  (struct check){where, "fps on two cores", fps, .measure = VALUE_AT_LEAST, 60});
}

void part_people_cpu(struct suite *suite)
{
    struct figure start = {.skipped = results_model_note(suite)};
    struct check network = {
        "One network, one core", "ONNX Runtime", start, start, SPEED_AT_LEAST, 1};
    struct check portrait = {
        "720p BGR, portrait, one core", "MediaPipe and OpenCV", start, start, SPEED_AT_LEAST, 3};
    char folder[PATH_MAX], path[PATH_MAX + 64];
    if (model_locate(folder) == CAMSIEVE_OK) {
        snprintf(path, sizeof path, "%s/selfie_segmentation_landscape.tflite", folder);
        cores_hold(1);
        time_network(suite, folder, path, &network);
        time_portrait(suite, path, &portrait);
        cores_release();
    }
    record_pair(suite, network);
    results_check(suite, portrait);
    check_call_rate(suite, start.skipped);
}
