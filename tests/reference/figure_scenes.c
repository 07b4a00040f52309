/* What the drawn people do over time, and what a camera makes of it. */
#include "reference/figure.h"

#include <math.h>
#include <string.h>

int pose_people(const char *scene, double time_s, struct figure people[MAX_FIGURES])
{
    people[0] = SEATED_FIGURE;
    if (strcmp(scene, "empty") == 0)
        return 0;
    if (strcmp(scene, "still") == 0)
        return 1;
    if (strcmp(scene, "far") == 0) {
        people[0] = (struct figure){.x = 0.37, .y = 0.55, .size = 0.24};
        return 1;
    }
    if (strcmp(scene, "walking") == 0) {
        people[0] = (struct figure){.x = 0.5 + 0.25 * sin(M_PI * time_s / 4),
                                    .y = 0.45 + 0.006 * sin(3 * M_PI * time_s),
                                    .size = 0.3};
        return 1;
    }
    if (strcmp(scene, "waving") == 0) {
        people[0].waving = true;
        people[0].hand = sin(2 * M_PI * time_s);
        return 1;
    }
    if (strcmp(scene, "entering") == 0) {
        double to_go = 1 - fmin(fmax((time_s - 1) / 2, 0), 1);
        people[0] = (struct figure){.x = 0.36, .y = 0.47, .size = 0.3};
        people[1] =
            (struct figure){.x = 0.68 + 0.7 * to_go * to_go, .y = 0.42, .size = 0.31, .style = 1};
        return 2;
    }
    return -1;
}

/* SplitMix64's step, whose eight bytes are each uniform. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

void expose_picture(double light, double noise, uint32_t seed, int width, int height, uint8_t *bgr,
                    size_t stride)
{
    /* Of the sum of four uniform bytes. */
    const double mean = 510;
    const double deviation = 147.8;
    double scale = noise / deviation;
    uint64_t state = (uint64_t)seed << 32;
    for (int row = 0; row < height; row++) {
        uint8_t *bytes = bgr + row * stride;
        for (int i = 0; i < 3 * width; i++) {
            uint64_t bits = next_random(&state);
            int sum = (bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24 & 255);
            int level = (int)(bytes[i] * light + (sum - mean) * scale + 0.5);
            bytes[i] = level < 0 ? 0 : level > 255 ? 255 : level;
        }
    }
}
