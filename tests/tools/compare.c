/* Compares two raw files byte by byte. Exits 0 if they are close enough, 1 if they are not, are
 * empty or differ in length, and 2 on wrong usage. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool parse_limit(const char *text, double *limit)
{
    char *end;
    *limit = strtod(text, &end);
    return end != text && !*end;
}

static bool close_enough(FILE *a, FILE *b, double max_difference, double max_mean)
{
    size_t bytes = 0;
    size_t worst_offset = 0;
    int worst = 0;
    double sum = 0;
    for (;; bytes++) {
        int from_a = getc_unlocked(a);
        int from_b = getc_unlocked(b);
        if (from_a == EOF && from_b == EOF)
            break;
        if (from_a == EOF || from_b == EOF) {
            fprintf(stderr, "compare: the %s file ends early, after %zu bytes\n",
                    from_a == EOF ? "first" : "second", bytes);
            return false;
        }
        int difference = abs(from_a - from_b);
        sum += difference;
        if (difference > worst) {
            worst = difference;
            worst_offset = bytes;
        }
    }
    if (bytes == 0) {
        fputs("compare: both files are empty\n", stderr);
        return false;
    }
    double mean = sum / (double)bytes;
    if (worst <= max_difference && mean <= max_mean)
        return true;
    fprintf(stderr, "compare: largest difference %d, at byte %zu of %zu; mean %.3f\n", worst,
            worst_offset, bytes, mean);
    return false;
}

int main(int argc, char **argv)
{
    double max_difference = 0;
    double max_mean = 255;
    if (argc < 3 || argc > 5 || (argc > 3 && !parse_limit(argv[3], &max_difference)) ||
        (argc > 4 && !parse_limit(argv[4], &max_mean))) {
        fputs("usage: compare A B [MAX_DIFFERENCE [MAX_MEAN]]\n", stderr);
        return 2;
    }
    FILE *a = fopen(argv[1], "rb");
    FILE *b = a ? fopen(argv[2], "rb") : NULL;
    if (!b)
        perror(argv[a ? 2 : 1]);
    bool same = b && close_enough(a, b, max_difference, max_mean);
    if (a)
        fclose(a);
    if (b)
        fclose(b);
    return same ? 0 : 1;
}
