#include "sequence.h"

#include "call.h"

#include <stdlib.h>

/* As a camera stores it that needs these steps to be upright. */
static ref_image stored_image(const ref_image *upright, unsigned turn)
{
    ref_image back =
        ref_turned(upright, false, turn & CAMSIEVE_TURN_MIRROR, turn & CAMSIEVE_TURN_FLIP);
    ref_image stored = ref_turned(&back, turn & CAMSIEVE_TURN_TRANSPOSE, false, false);
    ref_image_free(&back);
    return stored;
}

/* The call's own chain is "none". */
static test_picture packed_picture(const test_call *call, const ref_image *image,
                                   const picture_spec *spec)
{
    camsieve_target target = target_in(spec->format);
    target.matrix = spec->matrix;
    target.range = spec->range;
    camsieve_frame *input = image_frame(image), *packed;
    assert_ok(camsieve_stream_run(call->stream, call->chain, input, 0, &target, 1, &packed));
    test_picture picture = picture_of_frame(packed);
    camsieve_frame_release(packed);
    camsieve_frame_release(input);
    return picture;
}

static void take_input(rng *random, const test_call *call, test_step *step)
{
    ref_image stored = stored_image(&call->picture, step->job.turn);
    jpeg_recipe recipe = step->job.jpeg;
    recipe.bgr = stored.pixels;
    if (recipe.width)
        step->jpeg = make_jpeg(random, &recipe);
    else
        step->picture = packed_picture(call, &stored, &step->job.base.picture);
    ref_image_free(&stored);
}

static void choose_targets(rng *random, test_step *step)
{
    target_job *job = &step->job;
    job->count = rng_between(random, 1, 3);
    job->targets[0] = target_in(rng_between(random, CAMSIEVE_FORMAT_AUTO, LAST_FORMAT));
    for (int i = 1; i < job->count; i++)
        job->targets[i] =
            random_target(random, job, rng_between(random, 0, camsieve_chain_length(step->chain)));
}

/* Mostly a camera's pace; else the same time again, next to no time, or a stall. */
static int64_t random_gap_ns(rng *random)
{
    static const int64_t gaps_ns[] = {0, 1, 16666667, 33333333, 33333333, 70000000, 400000000};
    return rng_pick(random, gaps_ns);
}

test_sequence sequence_draw(rng *random, const sequence_spec *spec)
{
    static const char *const scenes[] = {"far", "walking", "waving", "entering"};
    static const double lights[] = {0.15, 0.3, 0.45, 1};
    const char *scene = rng_pick(random, scenes);
    test_call call = call_open("none", spec->size.width, spec->size.height);
    call.light = rng_pick(random, lights);
    call.noise = rng_between(random, 1, 8);

    offer_pictures();
    camsieve_chain *chains[] = {parse_chain(spec->chain),
                                parse_chain(spec->other_chain ? spec->other_chain : spec->chain)};
    unsigned turn = rng_one_in(random, 2) ? 0 : (unsigned)rng_between(random, 1, ALL_TURNS);
    target_job job = random_target_job(random, "none", spec->size, turn);
    if (spec->is_jpeg || rng_one_in(random, 4)) {
        use_random_jpeg(random, &job);
        job.jpeg.quality = 85;
    }

    test_sequence sequence = {ref_allocate(spec->length, sizeof(test_step)), spec->length};
    const int64_t start_ns = (int64_t)(rng_next(random) >> 2) - (INT64_C(1) << 61);
    int64_t elapsed_ns = 0;
    for (int i = 0; i < spec->length; i++) {
        test_step *step = &sequence.steps[i];
        bool is_other = 2 * i >= spec->length && i < spec->length - 1;
        elapsed_ns += i == 1 ? 33333333 : random_gap_ns(random);
        *step = (test_step){start_ns + elapsed_ns, camsieve_chain_retain(chains[is_other]),
                            .job = i ? step[-1].job : job};
        step->job.base.chain = (chain_text){""};
        append_text(&step->job.base.chain, "%s", camsieve_chain_text(step->chain));
        if (!i || step->chain != step[-1].chain || rng_one_in(random, 4))
            choose_targets(random, step);
        if (i > 1 && rng_one_in(random, 6))
            call.light = rng_pick(random, lights);
        /* The people hurry, so that a few frames are enough to set everything in motion. */
        call_film(&call, scene, 1.5 + 0.01 * i + 3e-9 * (double)elapsed_ns);
        take_input(random, &call, step);
    }
    camsieve_chain_release(chains[0]);
    camsieve_chain_release(chains[1]);
    call_close(&call);
    return sequence;
}

void sequence_free(test_sequence *sequence)
{
    for (test_step *step = sequence->steps; step < sequence->steps + sequence->length; step++) {
        camsieve_chain_release(step->chain);
        picture_free(&step->picture);
        free(step->jpeg.data);
    }
    free(sequence->steps);
}

camsieve_status step_run(const test_step *step, camsieve_engine *engine, camsieve_stream *stream,
                         camsieve_frame *results[CAMSIEVE_MAX_TARGETS])
{
    const target_job *job = &step->job;
    camsieve_frame *input;
    if (step->jpeg.data)
        assert_ok(camsieve_frame_from_jpeg(engine, step->jpeg.data, step->jpeg.size, &input));
    else
        input = picture_place(&step->picture, engine, job->base.placement);
    camsieve_frame_set_turn(input, job->turn);
    camsieve_status status = camsieve_stream_run(stream, step->chain, input, step->time_ns,
                                                 job->targets, job->count, results);
    camsieve_frame_release(input);
    return status;
}
