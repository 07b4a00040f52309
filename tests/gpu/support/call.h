/* A pretend call: a camera films the drawn people, and a stream filters its frames. */
#ifndef TESTS_GPU_SUPPORT_CALL_H
#define TESTS_GPU_SUPPORT_CALL_H

#include "check.h"
#include "measure.h"
#include "reference/figure.h"

typedef struct test_call {
    camsieve_engine *engine;
    camsieve_stream *stream;
    camsieve_chain *chain;

    /* A test may change these between frames. */
    double light, noise; /* as for expose_picture(); at first 1 and 0 */
    ref_image room;

    /* Of the last frame: */
    ref_image truth;   /* the people's mask */
    ref_image clean;   /* the picture without its noise */
    ref_image picture; /* what the camera gives */
    ref_image result;
} test_call;

/* On a CPU engine of its own. */
test_call call_open(const char *chain, int width, int height);
void call_close(test_call *call);

void call_set_chain(test_call *call, const char *chain);

/* Take a picture of these people, or of one of pose_people()'s scenes. Each time has its own noise.
 */
void call_film_people(test_call *call, const struct figure people[], int count, double time_s);
void call_film(test_call *call, const char *scene, double time_s);

/* Filter the last picture as the frame of that time. */
void call_filter(test_call *call, double time_s);

/* Film, and filter. */
void call_play(test_call *call, const char *scene, double time_s);

/* What a new stream makes of the last picture. Free it. */
ref_image call_afresh(const test_call *call);

/* From now on every overlay that a chain names is this one, which must outlive the chain.
 * `opacity` may be NULL. */
void offer_overlay(const ref_image *colours, const ref_image *opacity);

#endif
