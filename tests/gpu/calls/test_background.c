/* What portrait and backdrop do with the mask. */
#include "gpu/support/call.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 640, HEIGHT = 360 };

static void backdrop_lays_the_people_over_it_by_their_matte(void **state)
{
    static const char *const cases[][2] = {{"none", "black"},           {"invert", "20c0f0"},
                                           {"mirror", "bgr-64x48"},     {"follow", "bgr-7x90"},
                                           {"rotate=90", "grey-33x20"}, {"grey", "red"}};
    need_model();
    offer_pictures();
    test_call call = call_open("none", 201, 113);
    call_film(&call, "entering", 4);
    for (int i = 0; i < LENGTH(cases); i++) {
        chain_text matte_chain = {""}, backdrop_chain = {""};
        append_text(&matte_chain, "%s,matte", cases[i][0]);
        append_text(&backdrop_chain, "%s,backdrop=%s", cases[i][0], cases[i][1]);
        ref_image before = filter_image(call.engine, cases[i][0], &call.picture);
        ref_image front = ref_image_convert(&before, 3);
        ref_image matte = filter_image(call.engine, matte_chain.text, &call.picture);
        ref_image result = filter_image(call.engine, backdrop_chain.text, &call.picture);
        ref_image expected = ref_backdrop(&front, &matte, cases[i][1]);
        assert_within(mean_level(&matte, whole_area(&matte)), 30, 225, "the matte's mean");
        assert_at_most(largest_difference(&result, &expected), strchr(cases[i][1], 'x') ? 2 : 1,
                       "%s", backdrop_chain.text);
        ref_image_free(&expected);
        ref_image_free(&result);
        ref_image_free(&matte);
        ref_image_free(&front);
        ref_image_free(&before);
    }
    call_close(&call);
}

static void portrait_leaves_the_people_as_they_are(void **state)
{
    static const char *const chains[][2] = {{"portrait=100", "none"}, {"grey,portrait", "grey"}};
    need_model();
    test_call call = call_open("none", WIDTH, HEIGHT);
    call.noise = 4;
    call_film(&call, "entering", 4);
    for (int i = 0; i < LENGTH(chains); i++) {
        ref_image result = filter_image(call.engine, chains[i][0], &call.picture);
        ref_image before = filter_image(call.engine, chains[i][1], &call.picture);
        assert_int_equal(result.channels, before.channels);
        const size_t channels = before.channels;
        int people = 0, kept = 0;
        for (size_t k = 0; k < ref_image_bytes(&call.truth); k++) {
            if (call.truth.pixels[k] < 255)
                continue;
            people++;
            kept += !memcmp(result.pixels + k * channels, before.pixels + k * channels, channels);
        }
        assert_at_least((double)kept / people, 0.97, "%s: the people's pixels kept", chains[i][0]);
        ref_image_free(&before);
        ref_image_free(&result);
    }
    call_close(&call);
}

static void print_behind_the_people_cannot_be_read(void **state)
{
    static const char *const chains[] = {"portrait", "call", "sharpen,portrait"};
    need_model();
    test_call call = call_open("none", 2 * WIDTH, 2 * HEIGHT);
    call_film(&call, "far", 0);
    const ref_area page = page_area(&call.room);
    for (int i = 0; i < LENGTH(chains); i++) {
        call_set_chain(&call, chains[i]);
        call_filter(&call, 0);
        assert_at_most(detail(&call.result, page) / detail(&call.picture, page), 0.03,
                       "%s: the print's detail left", chains[i]);
    }
    call_close(&call);
}

/* Strokes as thick as those of letters that are a tenth of the frame high. */
static void a_headline_fades_too_and_more_with_more_strength(void **state)
{
    static const char *const chains[] = {"portrait=1", "portrait", "portrait=100"};
    enum { STROKE = HEIGHT / 50 };
    const ref_area poster = {400, 40, 200, 180}, middle = {460, 100, 80, 60};
    need_model();
    test_call call = call_open("none", WIDTH, HEIGHT);
    for (int x = 0; x < poster.width; x += STROKE)
        fill_area(&call.room, (ref_area){poster.left + x, poster.top, STROKE, poster.height},
                  x / STROKE % 2 ? 0xffffff : 0);
    call_film(&call, "far", 0);
    double left[LENGTH(chains)], overall[LENGTH(chains)];
    for (int i = 0; i < LENGTH(chains); i++) {
        call_set_chain(&call, chains[i]);
        call_filter(&call, 0);
        left[i] = detail(&call.result, middle) / detail(&call.picture, middle);
        overall[i] = detail(&call.result, (ref_area){0, 0, WIDTH / 4, HEIGHT / 2});
    }
    assert_at_most(left[1], 0.02, "the strokes' contrast left");
    assert_at_most(overall[1] / overall[0], 0.9, "the default against the weakest");
    assert_at_most(overall[2] / overall[1], 0.9, "the strongest against the default");
    call_close(&call);
}

/* The mean colour of the pixels that are in the mask `near`, but not in `people`. */
static double tint_beside(const ref_image *image, const ref_image *people, const ref_image *near)
{
    double sum = 0;
    int count = 0;
    for (size_t i = 0; i < ref_image_bytes(people); i++) {
        if (people->pixels[i] || !near->pixels[i])
            continue;
        sum += abs(image->pixels[3 * i + 2] - image->pixels[3 * i]);
        count++;
    }
    return sum / count;
}

/* In a grey room, any colour beside a person in red is theirs. A plain blur shows how much it could
 * be. */
static void portrait_has_no_halo(void **state)
{
    need_model();
    test_call call = call_open("portrait", WIDTH, HEIGHT);
    ref_image grey = ref_image_convert(&call.room, 1);
    ref_image_free(&call.room);
    call.room = ref_image_convert(&grey, 3);
    call_film(&call, "still", 0);
    for (size_t i = WIDTH * HEIGHT * 2 / 3; i < ref_image_bytes(&call.truth); i++)
        if (call.truth.pixels[i] >= 128)
            call.picture.pixels[3 * i + 2] = 230;
    call_filter(&call, 0);

    ref_image people = filter_image(call.engine, "dilate=5", &call.truth);
    ref_image near = filter_image(call.engine, "dilate=21", &call.truth);
    ref_image blurred = filter_image(call.engine, "gauss=9", &call.picture);
    assert_at_most(tint_beside(&call.result, &people, &near) /
                       tint_beside(&blurred, &people, &near),
                   0.08, "the halo, as a share of a plain blur's");
    ref_image_free(&blurred);
    ref_image_free(&near);
    ref_image_free(&people);
    ref_image_free(&grey);
    call_close(&call);
}

static void portrait_looks_alike_at_480p_and_1080p(void **state)
{
    need_model();
    test_call small = call_open("portrait,scale=320:180", 854, 480);
    test_call large = call_open("portrait,scale=320:180", 1920, 1080);
    call_play(&small, "still", 0);
    call_play(&large, "still", 0);
    ref_image sharp = filter_image(small.engine, "scale=320:180", &small.picture);
    const ref_area all = whole_area(&sharp);
    assert_at_most(mean_difference(&small.result, &large.result, all) /
                       mean_difference(&small.result, &sharp, all),
                   0.12, "the difference, as a share of the filter's effect");
    ref_image_free(&sharp);
    call_close(&large);
    call_close(&small);
}

/* Scaled back to the frame's own pixels, a poster must be as faint as without the zoom. */
static void enlarging_first_does_not_weaken_the_blur(void **state)
{
    static const char *const chains[] = {"portrait", "zoom=2:75:25,portrait",
                                         "crop=320:180:320:0,portrait",
                                         "follow=2,zoom=2:75:25,portrait"};
    enum { STROKE = HEIGHT / 20 };
    need_model();
    test_call call = call_open("none", WIDTH, HEIGHT);
    for (int x = 0; x + STROKE <= WIDTH; x += STROKE)
        fill_area(&call.room, (ref_area){x, 0, STROKE, HEIGHT}, x / STROKE % 2 ? 0xffffff : 0);
    call_film(&call, "empty", 0);
    double contrasts[LENGTH(chains)];
    for (int i = 0; i < LENGTH(chains); i++) {
        call_set_chain(&call, chains[i]);
        call_filter(&call, 0);
        double darkest = 255, brightest = 0;
        for (int x = call.result.width / 4; x < call.result.width * 3 / 4; x++) {
            double level = mean_level(&call.result, (ref_area){x, 0, 1, call.result.height});
            darkest = level < darkest ? level : darkest;
            brightest = level > brightest ? level : brightest;
        }
        contrasts[i] = brightest - darkest;
        assert_at_most(contrasts[i], contrasts[0] + 3, "%s: contrast", chains[i]);
    }
    assert_at_most(contrasts[3], contrasts[1] / 2, "contrast under follow, which may zoom too");
    call_close(&call);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(backdrop_lays_the_people_over_it_by_their_matte),
        cmocka_unit_test(portrait_leaves_the_people_as_they_are),
        cmocka_unit_test(print_behind_the_people_cannot_be_read),
        cmocka_unit_test(a_headline_fades_too_and_more_with_more_strength),
        cmocka_unit_test(portrait_has_no_halo),
        cmocka_unit_test(portrait_looks_alike_at_480p_and_1080p),
        cmocka_unit_test(enlarging_first_does_not_weaken_the_blur),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
