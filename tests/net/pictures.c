#include "pictures.h"

struct image net_picture_image(struct net_picture *picture)
{
    return (struct image){
        CAMSIEVE_FORMAT_BGR, NET_WIDTH, NET_HEIGHT, {(uint8_t *)picture}, {3 * (size_t)NET_WIDTH}};
}

struct image net_mask_image(struct net_mask *mask)
{
    return (struct image){
        CAMSIEVE_FORMAT_GREY, NET_WIDTH, NET_HEIGHT, {(uint8_t *)mask}, {NET_WIDTH}};
}

/* From back to front. */
static const struct ellipse {
    int x, y, half_width, half_height;
    uint8_t colour[3];
} parts[] = {
    {120, 150, 66, 54, {120, 60, 40}},                                  /* shirt */
    {120, 90, 12, 18, {115, 145, 195}},                                 /* neck */
    {120, 48, 26, 30, {25, 35, 55}},                                    /* hair */
    {120, 59, 22, 28, {130, 165, 215}},                                 /* face */
    {111, 54, 4, 2, {40, 40, 50}},                                      /* eyes */
    {129, 54, 4, 2, {40, 40, 50}},      {120, 74, 8, 2, {90, 90, 170}}, /* mouth */
};

static bool covers(const struct ellipse *part, int x, int y)
{
    int64_t across = (x - part->x) * part->half_height, down = (y - part->y) * part->half_width;
    int64_t radius = part->half_width * part->half_height;
    return across * across + down * down <= radius * radius;
}

void draw_bust(struct net_picture *picture)
{
    uint32_t noise = 1;
    for (int y = 0; y < NET_HEIGHT; y++) {
        for (int x = 0; x < NET_WIDTH; x++) {
            const uint8_t wall[3] = {(uint8_t)(200 - y / 3), 205, (uint8_t)(170 + x / 5)};
            const uint8_t *colour = wall;
            for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
                colour = covers(&parts[i], x, y) ? parts[i].colour : colour;
            for (int c = 0; c < 3; c++) {
                noise = noise * 1664525 + 1013904223;
                picture->samples[y][x][c] = (uint8_t)(colour[c] + (noise >> 29));
            }
        }
    }
}
