#include "cases.h"

#include "net/locate.h"
#include "stand_in.h"

#include <math.h>
#include <stdlib.h>

const char *real_model_folder(void)
{
    static char folder[PATH_MAX];
    if (model_locate(folder) == CAMSIEVE_OK)
        return folder;
    const char *ci = getenv("CI");
    if (ci && *ci)
        fail_test("%s", camsieve_last_error());
    skip_test("needs the person model: run `make model`");
}

struct model *real_model(void)
{
    struct model *model;
    assert_ok(model_load(real_model_folder(), &model));
    return model;
}

struct model *stand_in_model(rng *random)
{
    static struct stand_in written[NET_COUNT];
    struct model_file files[NET_COUNT];
    for (int i = 0; i < NET_COUNT; i++) {
        stand_in_write(&written[i], (uint32_t)rng_next(random));
        files[i] = (struct model_file){written[i].bytes, written[i].size};
    }
    struct model *model;
    assert_ok(model_from_files(files, &model));
    return model;
}

void draw_case(struct net_picture *picture, int number, rng *random)
{
    if (number < 2) {
        memset(picture, 255 * number, sizeof *picture);
        return;
    }
    draw_bust(picture);
    int noise = number == 2 ? 0 : rng_pick(random, ((int[]){6, 40, 255, 10000}));
    uint8_t *samples = (uint8_t *)picture;
    for (size_t i = 0; i < sizeof *picture; i++)
        samples[i] = clamp_byte(samples[i] + rng_between(random, -noise, noise));
}

void assert_same_logits(const float *actual, const float *expected, const char *who)
{
    bool varies = false;
    for (int i = 0; i < LOGIT_COUNT; i++) {
        if (net_bits(actual[i]) != net_bits(expected[i]) || !isfinite(expected[i]))
            fail_test("%s: logit %d is %a, and by the rule %a", who, i, actual[i], expected[i]);
        varies |= expected[i] != expected[i % NET_CHANNEL_GROUP];
    }
    assert_true(varies); /* or the weights have silenced the layers that are under test */
}
