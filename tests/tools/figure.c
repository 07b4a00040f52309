/* Writes pictures and videos of the drawn people, or their true masks, to standard output. */
#include "reference/figure.h"
#include "reference/reference.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: figure [OPTION]... SCENE WIDTHxHEIGHT >FILE\n"
    "  SCENE       empty, still, far, walking, waving or entering\n"
    "  --format F  y4m (default; 4:4:4, full-range BT.601), pnm or raw (bgr24)\n"
    "  --mask      the true mask, as grey, in place of the picture\n"
    "  --frames N  default 1\n"
    "  --rate N    frames a second; default 30\n"
    "  --start S   the first frame's time in the scene, in seconds\n"
    "  --style N   0 (default) or 1, to swap the two people\n"
    "  --light X   multiplies each level; default 1\n"
    "  --noise X   its standard deviation in levels, in each of B, G and R\n"
    "  --seed N    of the noise\n";

struct request {
    const char *scene, *format;
    int width, height;
    bool mask;
    double frames, rate, start_s, style, light, noise, seed;
};

static bool parse_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && !*end && *number >= 0 && *number <= 1e9;
}

static bool parse_request(int argc, char **argv, struct request *request)
{
    /* The numbers come first, in the order of `numbers`. */
    static const struct option options[] = {
        {"frames", required_argument, NULL, 'n'}, {"rate", required_argument, NULL, 'n'},
        {"start", required_argument, NULL, 'n'},  {"style", required_argument, NULL, 'n'},
        {"light", required_argument, NULL, 'n'},  {"noise", required_argument, NULL, 'n'},
        {"seed", required_argument, NULL, 'n'},   {"format", required_argument, NULL, 'f'},
        {"mask", no_argument, NULL, 'm'},         {0}};
    double *numbers[] = {&request->frames, &request->rate,  &request->start_s, &request->style,
                         &request->light,  &request->noise, &request->seed};
    *request = (struct request){.format = "y4m", .frames = 1, .rate = 30, .light = 1};
    for (int kind, index; (kind = getopt_long(argc, argv, "", options, &index)) != -1;) {
        if (kind == 'f')
            request->format = optarg;
        else if (kind == 'm')
            request->mask = true;
        else if (kind != 'n' || !parse_number(optarg, numbers[index]))
            return false;
    }
    char more;
    if (argc - optind != 2 ||
        sscanf(argv[optind + 1], "%4dx%4d%c", &request->width, &request->height, &more) != 2)
        return false;
    request->scene = argv[optind];
    struct figure people[MAX_FIGURES];
    return request->width > 0 && request->height > 0 && request->rate >= 1 &&
           pose_people(request->scene, 0, people) >= 0 &&
           (strcmp(request->format, "y4m") == 0 || strcmp(request->format, "pnm") == 0 ||
            strcmp(request->format, "raw") == 0);
}

/* Writes one weighted sum of B, G and R for each pixel. */
static void write_plane(const ref_image *image, double blue, double green, double red, int offset)
{
    for (size_t i = 0; i < ref_image_bytes(image); i += 3) {
        const uint8_t *bgr = image->pixels + i;
        int level = (int)(blue * bgr[0] + green * bgr[1] + red * bgr[2] + offset + 0.5);
        putchar_unlocked(level > 255 ? 255 : level);
    }
}

static void write_frame(const char *format, const ref_image *image)
{
    bool y4m = strcmp(format, "y4m") == 0;
    bool pnm = strcmp(format, "pnm") == 0;
    if (y4m)
        puts("FRAME");
    if (pnm)
        printf("P%d\n%d %d\n255\n", image->channels == 1 ? 5 : 6, image->width, image->height);

    if (image->channels == 3 && y4m) {
        write_plane(image, 0.114, 0.587, 0.299, 0);
        write_plane(image, 0.5, -0.331264, -0.168736, 128);
        write_plane(image, -0.081312, -0.418688, 0.5, 128);
    } else if (image->channels == 3 && pnm) {
        for (size_t i = 0; i < ref_image_bytes(image); i += 3)
            for (int c = 2; c >= 0; c--)
                putchar_unlocked(image->pixels[i + c]);
    } else {
        fwrite(image->pixels, 1, ref_image_bytes(image), stdout);
    }
}

int main(int argc, char **argv)
{
    struct request request;
    if (!parse_request(argc, argv, &request)) {
        fputs(usage, stderr);
        return 2;
    }
    int width = request.width;
    int height = request.height;
    ref_image room = ref_image_new(width, height, 3);
    ref_image picture = ref_image_new(width, height, 3);
    ref_image mask = ref_image_new(width, height, 1);
    draw_room(width, height, room.pixels, 3 * width);

    if (strcmp(request.format, "y4m") == 0)
        printf("YUV4MPEG2 W%d H%d F%d:1 Ip A1:1 C%s XCOLORRANGE=FULL\n", width, height,
               (int)request.rate, request.mask ? "mono" : "444");
    for (int frame = 0; frame < request.frames && !ferror(stdout); frame++) {
        struct figure people[MAX_FIGURES];
        int count = pose_people(request.scene, request.start_s + frame / request.rate, people);
        for (int i = 0; i < count; i++)
            people[i].style += (int)request.style;
        memcpy(picture.pixels, room.pixels, ref_image_bytes(&room));
        add_people(people, count, width, height, picture.pixels, 3 * width, mask.pixels, width);
        expose_picture(request.light, request.noise, (uint32_t)request.seed * 100003 + frame, width,
                       height, picture.pixels, 3 * width);
        write_frame(request.format, request.mask ? &mask : &picture);
    }
    ref_image_free(&room);
    ref_image_free(&picture);
    ref_image_free(&mask);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("figure: standard output");
        return 1;
    }
    return 0;
}
