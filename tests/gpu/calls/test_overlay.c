/* overlay's transparency and its reader. test_filters.c holds its pixels against the reference. */
#include "gpu/support/call.h"

#include <string.h>

enum { WIDTH = 120, HEIGHT = 80, SIDE = 30 };

/* A white ring, whose clear pixels have this colour. */
static ref_image ring_over_room(const char *chain, int hidden)
{
    ref_image colours = ref_image_new(SIDE, SIDE, 3), opacity = ref_image_new(SIDE, SIDE, 1);
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            int squared = (x - 15) * (x - 15) + (y - 15) * (y - 15);
            bool is_ring = squared > 50 && squared < 150;
            fill_area(&colours, (ref_area){x, y, 1, 1}, is_ring ? 0xffffff : hidden);
            *ref_pixel(&opacity, x, y) = is_ring ? 255 : 0;
        }
    }
    offer_overlay(&colours, &opacity);
    test_call call = call_open(chain, WIDTH, HEIGHT);
    call_play(&call, "empty", 0);
    assert_at_least(largest_difference(&call.result, &call.picture), 20, "%s: the ring", chain);
    ref_image result = ref_image_convert(&call.result, 3);
    call_close(&call);
    ref_image_free(&opacity);
    ref_image_free(&colours);
    return result;
}

static void the_colour_of_clear_pixels_never_shows(void **state)
{
    static const char *const chains[] = {"overlay=ring:50:50:25", "overlay=ring:10:90:9",
                                         "overlay=ring:50:50:61", "overlay=ring:0:0:100"};
    for (int i = 0; i < LENGTH(chains); i++) {
        ref_image on_black = ring_over_room(chains[i], 0);
        ref_image on_magenta = ring_over_room(chains[i], 0xff00ff);
        assert_at_most(largest_difference(&on_black, &on_magenta), 0, "%s", chains[i]);
        ref_image_free(&on_magenta);
        ref_image_free(&on_black);
    }
}

static void what_is_clear_or_opaque_is_exactly_so(void **state)
{
    ref_image colours = ref_image_new(SIDE, SIDE, 3), opacity = ref_image_new(SIDE, SIDE, 1);
    fill_area(&colours, whole_area(&colours), 0x123456);
    offer_overlay(&colours, &opacity);
    test_call call = call_open("overlay=square:100:0:40", WIDTH, HEIGHT);
    call_play(&call, "still", 0);
    assert_int_equal(largest_difference(&call.result, &call.picture), 0);

    call_set_chain(&call, "none");
    memset(opacity.pixels, 255, ref_image_bytes(&opacity));
    call_set_chain(&call, "overlay=square:100:0:40");
    call_filter(&call, 0);
    fill_area(&call.picture, (ref_area){WIDTH - 48, 0, 48, 48}, 0x123456);
    assert_int_equal(largest_difference(&call.result, &call.picture), 0);
    call_close(&call);
    ref_image_free(&opacity);
    ref_image_free(&colours);
}

static void the_picture_reader_serves_if_there_is_none_for_overlays(void **state)
{
    offer_pictures();
    test_call call = call_open("overlay=bgr-9x9", WIDTH, HEIGHT);
    call_play(&call, "empty", 0);
    chain_options.read_overlay = NULL;
    ref_image opaque = filter_image(call.engine, "overlay=bgr-9x9-clear", &call.picture);
    assert_int_equal(largest_difference(&opaque, &call.result), 0);
    ref_image_free(&opaque);
    call_close(&call);
}

static void bad_overlays_are_refused(void **state)
{
    offer_pictures();
    assert_refused("overlay", 0, "overlay=FILE");
    assert_refused("flip,overlay=missing", 13, "no such test picture");
    assert_refused("overlay=bgr-1x1:101", 16, "0 to 100");
    assert_refused("overlay=bgr-1x1:0:0:0", 20, "1 to 100");

    uint8_t pixels[12] = {0};
    const ref_image colours = {2, 2, 3, pixels}, opacity = {2, 1, 1, pixels};
    offer_overlay(&colours, &opacity);
    assert_refused("overlay=odd", 8, "another size");

    chain_options = (camsieve_chain_options)CAMSIEVE_CHAIN_OPTIONS_INIT;
    assert_refused("overlay=logo", 8, "cannot read pictures");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_colour_of_clear_pixels_never_shows),
        cmocka_unit_test(what_is_clear_or_opaque_is_exactly_so),
        cmocka_unit_test(the_picture_reader_serves_if_there_is_none_for_overlays),
        cmocka_unit_test(bad_overlays_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
