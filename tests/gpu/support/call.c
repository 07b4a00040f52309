#include "call.h"

#include <math.h>
#include <string.h>

test_call call_open(const char *chain, int width, int height)
{
    camsieve_options options = DEFAULT_OPTIONS;
    options.threads = 1;
    test_call call = {.engine = cpu_engine(options),
                      .chain = parse_chain(chain),
                      .light = 1,
                      .room = ref_image_new(width, height, 3),
                      .truth = ref_image_new(width, height, 1),
                      .clean = ref_image_new(width, height, 3),
                      .picture = ref_image_new(width, height, 3)};
    assert_ok(camsieve_stream_create(call.engine, &call.stream));
    draw_room(width, height, call.room.pixels, 3 * (size_t)width);
    return call;
}

void call_close(test_call *call)
{
    ref_image_free(&call->result);
    ref_image_free(&call->picture);
    ref_image_free(&call->clean);
    ref_image_free(&call->truth);
    ref_image_free(&call->room);
    camsieve_stream_destroy(call->stream);
    camsieve_chain_release(call->chain);
    camsieve_engine_destroy(call->engine);
}

void call_set_chain(test_call *call, const char *chain)
{
    camsieve_chain_release(call->chain);
    call->chain = parse_chain(chain);
}

void call_film_people(test_call *call, const struct figure people[], int count, double time_s)
{
    const int width = call->room.width, height = call->room.height;
    const size_t stride = 3 * (size_t)width, bytes = ref_image_bytes(&call->room);
    memcpy(call->clean.pixels, call->room.pixels, bytes);
    add_people(people, count, width, height, call->clean.pixels, stride, call->truth.pixels, width);
    if (call->light != 1)
        expose_picture(call->light, 0, 0, width, height, call->clean.pixels, stride);
    memcpy(call->picture.pixels, call->clean.pixels, bytes);
    if (call->noise > 0)
        expose_picture(1, call->noise, (uint32_t)lround(1000 * time_s), width, height,
                       call->picture.pixels, stride);
}

void call_film(test_call *call, const char *scene, double time_s)
{
    struct figure people[MAX_FIGURES];
    int count = pose_people(scene, time_s, people);
    assert_true(count >= 0);
    call_film_people(call, people, count, time_s);
}

void call_filter(test_call *call, double time_s)
{
    const camsieve_target target = CAMSIEVE_TARGET_INIT;
    camsieve_frame *input = image_frame(&call->picture), *result;
    assert_ok(camsieve_stream_run(call->stream, call->chain, input, llround(1e9 * time_s), &target,
                                  1, &result));
    ref_image_free(&call->result);
    call->result = frame_image(result);
    camsieve_frame_release(result);
    camsieve_frame_release(input);
}

void call_play(test_call *call, const char *scene, double time_s)
{
    call_film(call, scene, time_s);
    call_filter(call, time_s);
}

ref_image call_afresh(const test_call *call)
{
    test_call other = {.chain = call->chain, .picture = call->picture};
    assert_ok(camsieve_stream_create(call->engine, &other.stream));
    call_filter(&other, 0);
    camsieve_stream_destroy(other.stream);
    return other.result;
}

static const ref_image *offered_colours, *offered_opacity;

static camsieve_status read_offered(void *user, const char *name, camsieve_frame **frame,
                                    camsieve_frame **opacity, char *problem, size_t size)
{
    *frame = image_frame(offered_colours);
    if (offered_opacity)
        *opacity = image_frame(offered_opacity);
    return CAMSIEVE_OK;
}

void offer_overlay(const ref_image *colours, const ref_image *opacity)
{
    offered_colours = colours;
    offered_opacity = opacity;
    chain_options.read_overlay = read_offered;
}
