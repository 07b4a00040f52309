#include "target_job.h"

camsieve_target target_in(camsieve_format format)
{
    camsieve_target target = DEFAULT_TARGET;
    target.format = format;
    return target;
}

/* The stage's own; one that needs bars or a cut but no scaling; tiny; or anything. */
static frame_size random_target_size(rng *random, frame_size upright)
{
    switch (rng_between(random, 0, 6)) {
    case 0:
    case 1:
        return (frame_size){0, 0};
    case 2: {
        int *side = rng_one_in(random, 2) ? &upright.width : &upright.height;
        *side = rng_between(random, *side > 9 ? *side - 9 : 1, *side + 9);
        return upright;
    }
    case 3: {
        int width = rng_between(random, 1, 4);
        return (frame_size){width, rng_between(random, 1, 4)};
    }
    default:
        return random_size(random);
    }
}

static frame_size turned_size(frame_size size, unsigned turn)
{
    return turn & CAMSIEVE_TURN_TRANSPOSE ? (frame_size){size.height, size.width} : size;
}

camsieve_target random_target(rng *random, const target_job *job, int stage)
{
    const picture_spec *input = &job->base.picture;
    camsieve_target target = target_in(rng_between(random, CAMSIEVE_FORMAT_AUTO, LAST_FORMAT));
    target.stage = stage;
    bool as_input = rng_one_in(random, 2);
    target.matrix = as_input ? input->matrix : (camsieve_matrix)rng_between(random, 0, LAST_MATRIX);
    target.range = as_input ? input->range : (camsieve_range)rng_between(random, 0, 1);
    frame_size upright = turned_size((frame_size){input->width, input->height}, job->turn);
    frame_size size = random_target_size(random, upright);
    target.width = size.width;
    target.height = size.height;
    target.fit = rng_between(random, CAMSIEVE_FIT_BARS, CAMSIEVE_FIT_STRETCH);
    target.even = rng_one_in(random, 3);
    target.black = rng_one_in(random, 10);
    return target;
}

target_job random_target_job(rng *random, const char *chain, frame_size upright, unsigned turn)
{
    frame_size stored = turned_size(upright, turn);
    target_job job = {random_sized_job(random, chain, stored.width, stored.height), .turn = turn};
    job.base.output_count = 0;
    camsieve_chain *parsed = parse_chain(chain);
    int length = camsieve_chain_length(parsed);
    camsieve_chain_release(parsed);

    job.count = rng_between(random, 1, 4);
    for (int i = 0; i < job.count; i++) {
        int stage = rng_one_in(random, 2) ? CAMSIEVE_STAGE_LAST : rng_between(random, 0, length);
        job.targets[i] = random_target(random, &job, stage);
        if (i && rng_one_in(random, 4)) { /* so that some of the work can be shared */
            job.targets[i].stage = job.targets[0].stage;
            job.targets[i].width = job.targets[0].width;
            job.targets[i].height = job.targets[0].height;
        }
    }
    return job;
}

void use_most_targets(rng *random, target_job *job, bool on_every_stage)
{
    job->count = CAMSIEVE_MAX_TARGETS;
    for (int k = 0; k < job->count; k++) {
        job->targets[k] = random_target(random, job, on_every_stage ? k : CAMSIEVE_STAGE_LAST);
        job->targets[k].width = 15 + 2 * k;
        job->targets[k].height = 17 + 2 * k;
        job->targets[k].fit = CAMSIEVE_FIT_COVER;
        job->targets[k].even = true;
        job->targets[k].black = false;
    }
}

void use_random_jpeg(rng *random, target_job *job)
{
    job->jpeg = random_jpeg_recipe(random, 1);
    job->jpeg.width = job->base.picture.width;
    job->jpeg.height = job->base.picture.height;
    job->decodes_ahead = rng_one_in(random, 4);
    job->base.picture.matrix = CAMSIEVE_MATRIX_BT601;
    job->base.picture.range = CAMSIEVE_RANGE_FULL;
}

void print_target_job(const target_job *job)
{
    static const char *const fits[] = {"bars", "inside", "cover", "stretch"};
    print_job(&job->base);
    if (job->jpeg.width)
        print_error("     but from a JPEG%s: %s\n", job->decodes_ahead ? ", decoded ahead" : "",
                    jpeg_recipe_text(&job->jpeg));
    print_error("     turn %u\n", job->turn);
    for (int i = 0; i < job->count; i++) {
        const camsieve_target *target = &job->targets[i];
        print_error("     target %d: stage %d, %s (matrix %d, %s range), %dx%d %s%s%s\n", i,
                    target->stage, target->format ? reference_format(target->format)->name : "auto",
                    target->matrix, target->range == CAMSIEVE_RANGE_FULL ? "full" : "limited",
                    target->width, target->height, fits[target->fit], target->even ? ", even" : "",
                    target->black ? ", black" : "");
    }
}
