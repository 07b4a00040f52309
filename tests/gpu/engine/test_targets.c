/* The pixels of targets and of turned frames, against the reference and on every variant. */
#include "gpu/support/check_targets.h"

static unsigned random_turn(rng *random)
{
    return rng_one_in(random, 2) ? 0 : (unsigned)rng_between(random, 1, ALL_TURNS);
}

static frame_size tiny_size(rng *random)
{
    int width = rng_between(random, 1, 20);
    return (frame_size){width, rng_between(random, 1, 7)};
}

static void every_format_to_every_format(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (camsieve_format from = FIRST_FORMAT; from <= LAST_FORMAT; from++) {
        for (unsigned turn = 0; turn <= ALL_TURNS; turn++) {
            frame_size size = turn ? tiny_size(&random) : random_size(&random);
            target_job job = random_target_job(&random, "none", size, turn);
            job.base.picture.format = from;
            job.count = 0;
            for (camsieve_format to = CAMSIEVE_FORMAT_AUTO; to <= LAST_FORMAT; to++) {
                camsieve_target *target = &job.targets[job.count++];
                *target = target_in(to);
                target->matrix = job.base.picture.matrix;
                target->range = job.base.picture.range;
            }
            if (!turn || rng_within_scale(&random))
                check_targets(suite, &job);
        }
    }
}

/* The corners of the colour cube are where a sum overflows, or a sample leaves its range. */
static void every_matrix_and_range(void **state)
{
    static const camsieve_format formats[] = {CAMSIEVE_FORMAT_YUYV, CAMSIEVE_FORMAT_NV12,
                                              CAMSIEVE_FORMAT_YUV444};
    static const camsieve_format inputs[] = {CAMSIEVE_FORMAT_GREY, CAMSIEVE_FORMAT_BGR,
                                             CAMSIEVE_FORMAT_YUV420, CAMSIEVE_FORMAT_YUV444};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < 2 * LENGTH(inputs); i++) {
        target_job job = random_target_job(&random, "none", (frame_size){70, 6}, 0);
        job.base.picture.format = inputs[i / 2];
        job.base.picture.range = i % 2;
        job.base.picture.pattern = PATTERN_EXTREMES;
        job.count = LENGTH(formats) * 2 * (LAST_MATRIX + 1);
        for (int k = 0; k < job.count; k++) {
            job.targets[k] = target_in(formats[k % LENGTH(formats)]);
            job.targets[k].range = k / LENGTH(formats) % 2;
            job.targets[k].matrix = k / LENGTH(formats) / 2;
        }
        check_targets(suite, &job);
    }
}

static void every_fit_at_the_smallest_sizes(void **state)
{
    static const frame_size sizes[] = {{1, 1}, {2, 1}, {1, 2}, {3, 3}, {7, 2}, {2, 9}, {40, 1}};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int from = 0; from < LENGTH(sizes); from++) {
        target_job job = random_target_job(&random, "none", sizes[from], random_turn(&random));
        job.count = 4 * LENGTH(sizes);
        for (int i = 0; i < job.count; i++) {
            job.targets[i] = random_target(&random, &job, 0);
            job.targets[i].width = sizes[i / 4].width;
            job.targets[i].height = sizes[i / 4].height;
            job.targets[i].fit = i % 4;
        }
        check_targets(suite, &job);
    }
}

static void unfiltered_frames(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(80); i++) {
        frame_size size = random_size(&random);
        target_job job = random_target_job(&random, "none", size, random_turn(&random));
        if (i % 3 == 1)
            use_random_jpeg(&random, &job);
        check_targets(suite, &job);
    }
}

static void any_chain(void **state)
{
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(120); i++) {
        frame_size size = random_size(&random);
        chain_text chain = i % 3 ? random_chain(&random, rng_between(&random, 1, 4), size)
                                 : random_short_chain(&random, size);
        target_job job = random_target_job(&random, chain.text, size, random_turn(&random));
        if (i % 4 == 1)
            use_random_jpeg(&random, &job);
        check_targets(suite, &job);
    }
}

/* Tall enough for each thread to get a band, and wider than a tile or a strip of any kernel. */
static void frames_of_several_bands_and_tiles(void **state)
{
    static const char *const chains[] = {"studio", "none", "gamma,saturation", "edges"};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i < scaled(4); i++) {
        frame_size size = i % 2 ? (frame_size){2101, 75} : (frame_size){322, 483};
        target_job job =
            random_target_job(&random, chains[i % LENGTH(chains)], size, random_turn(&random));
        job.count = 2;
        job.targets[0] = target_in(rng_between(&random, CAMSIEVE_FORMAT_YUYV, LAST_FORMAT));
        job.targets[1] = random_target(&random, &job, CAMSIEVE_STAGE_LAST);
        job.targets[1].width = size.width + rng_between(&random, -99, 99);
        job.targets[1].height = size.height + rng_between(&random, -9, 9);
        job.count -= rng_one_in(&random, 3);
        check_targets(suite, &job);
    }
}

/* The largest plan: the looks take the most passes, and every target needs all of its own. */
static void the_most_targets_on_the_longest_chain(void **state)
{
    static const char *const looks[] = {"cartoon", "sketch", "neon"};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    for (int i = 0; i <= LENGTH(looks); i++) {
        const frame_size size = {13, 7};
        chain_text chain = {""};
        for (int stage = 0; i < LENGTH(looks) && stage < CAMSIEVE_MAX_STAGES; stage++)
            append_text(&chain, "%s%s", stage ? "," : "", looks[i]);
        if (i == LENGTH(looks))
            chain = random_chain(&random, CAMSIEVE_MAX_STAGES, size);
        target_job job = random_target_job(&random, chain.text, size, ALL_TURNS);
        job.base.picture.format = CAMSIEVE_FORMAT_NV12;
        use_most_targets(&random, &job, i % 2);
        if (!i || rng_within_scale(&random))
            check_targets(suite, &job);
    }
}

static void change_one_thing(rng *random, target_job *job, int which)
{
    picture_spec *picture = &job->base.picture;
    camsieve_target *target = &job->targets[rng_between(random, 0, job->count - 1)];
    switch (which % 16) {
    case 0:
        target->stage = rng_between(random, 0, 2);
        break;
    case 1:
        target->format = rng_between(random, CAMSIEVE_FORMAT_AUTO, LAST_FORMAT);
        break;
    case 2:
        target->matrix = (target->matrix + 1) % (LAST_MATRIX + 1);
        break;
    case 3:
        target->range = !target->range;
        break;
    case 4:
        target->width = rng_between(random, 1, 30);
        break;
    case 5:
        target->height = rng_between(random, 1, 30);
        break;
    case 6:
        target->fit = (target->fit + 1) % 4;
        break;
    case 7:
        target->even = !target->even;
        break;
    case 8:
        target->black = !target->black && rng_one_in(random, 3);
        break;
    case 9:
        job->turn ^= 1U << rng_between(random, 0, 2);
        break;
    case 10:
        picture->format = rng_between(random, FIRST_FORMAT, LAST_FORMAT);
        break;
    case 11:
        picture->matrix = (picture->matrix + 1) % (LAST_MATRIX + 1);
        break;
    case 12:
        picture->range = !picture->range;
        break;
    case 13:
        picture->width = rng_between(random, 1, 30);
        job->jpeg.width = job->jpeg.width ? picture->width : 0;
        break;
    case 14:
        use_random_jpeg(random, job);
        job->jpeg.width *= rng_one_in(random, 2);
        break;
    default:
        job->count = 3 - job->count;
    }
}

/* A stream may keep its plan from frame to frame, but only while nothing that shaped it changes.
 * Two take turns on each engine, so that neither may rely on what the engine did last. */
static void two_streams_with_one_change_at_a_time(void **state)
{
    static const char *const chains[] = {"gamma=1.5,gauss=1", "gamma=0.5,box=5"};
    test_suite *suite = suite_open(state);
    rng random = rng_named(__func__);
    test_video videos[2];
    target_job jobs[2];
    for (int s = 0; s < 2; s++) {
        jobs[s] = random_target_job(&random, chains[s], (frame_size){17, 9}, 0);
        jobs[s].count = 2;
        for (int k = 0; k < 2; k++) {
            jobs[s].targets[k] = target_in(CAMSIEVE_FORMAT_NV12);
            jobs[s].targets[k].width = jobs[s].targets[k].height = 11 + k;
        }
        videos[s] = video_open(suite, chains[s]);
    }
    for (int i = 0; i < 2 * scaled(150); i++) {
        if (i % 2 == 0 || rng_one_in(&random, 2))
            change_one_thing(&random, &jobs[i % 2], i / 2);
        check_video(suite, &videos[i % 2], &jobs[i % 2]);
    }
    video_close(&videos[0]);
    video_close(&videos[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_EVERY_SUITE(every_format_to_every_format),
        IN_EVERY_SUITE(every_matrix_and_range),
        IN_EVERY_SUITE(every_fit_at_the_smallest_sizes),
        IN_EVERY_SUITE(unfiltered_frames),
        IN_EVERY_SUITE(any_chain),
        IN_EVERY_SUITE(frames_of_several_bands_and_tiles),
        IN_EVERY_SUITE(the_most_targets_on_the_longest_chain),
        IN_EVERY_SUITE(two_streams_with_one_change_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
