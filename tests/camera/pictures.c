/* Names each frame of a grey Y4M stream, a line each: by the first raw file that it matches within
 * MAX_DIFFERENCE, else "other".
 *
 *     pictures MAX_DIFFERENCE FILE... <stream.y4m
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool matches(const unsigned char *frame, size_t size, const char *path, int max_difference)
{
    FILE *file = fopen(path, "rb");
    unsigned char *known = malloc(size + 1);
    if (!file || !known)
        err(1, "%s", path);
    bool is_same = fread(known, 1, size + 1, file) == size;
    for (size_t i = 0; is_same && i < size; i++)
        is_same = abs(known[i] - frame[i]) <= max_difference;
    free(known);
    fclose(file);
    return is_same;
}

int main(int argc, char **argv)
{
    char line[256];
    size_t width, height;
    if (argc < 3 || !fgets(line, sizeof line, stdin) || !strstr(line, " Cmono") ||
        sscanf(line, "YUV4MPEG2 W%zu H%zu", &width, &height) != 2)
        errx(2, "usage: pictures MAX_DIFFERENCE FILE... <grey.y4m");
    unsigned char *frame = malloc(width * height);
    while (frame && fgets(line, sizeof line, stdin) && fread(frame, width * height, 1, stdin)) {
        int index = 2;
        while (index < argc && !matches(frame, width * height, argv[index], atoi(argv[1])))
            index++;
        puts(index < argc ? argv[index] : "other");
        fflush(stdout);
    }
    free(frame);
    return 0;
}
