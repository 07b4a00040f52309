#include "camsieve_private.h"
#include "ops/image.h"

#include <string.h>
#include <strings.h>

enum { MAX_COMPARED = 48, SHORTEST_ABBREVIATION = 3, SHORTEST_STEM = 4, LETTERS_PER_SLIP = 3 };

static bool same_letter(const char *a, const char *b)
{
    return strncasecmp(a, b, 1) == 0;
}

/* Edit distance, ignoring case. A letter that is missing, extra or wrong counts 1, and so do two
 * letters swapped, and a whole ending left off. */
int camsieve_name_distance(const char *typed, const char *known)
{
    int rows = (int)strnlen(typed, MAX_COMPARED);
    int columns = (int)strnlen(known, MAX_COMPARED);
    if (rows >= SHORTEST_ABBREVIATION && rows < columns && strncasecmp(typed, known, rows) == 0)
        return 1;
    int slips[MAX_COMPARED + 1][MAX_COMPARED + 1] = {{0}}; /* between the first i and j letters */
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (!i || !j) {
                slips[i][j] = i + j;
                continue;
            }
            const char *t = &typed[i - 1];
            const char *k = &known[j - 1];
            int best = min_int(slips[i - 1][j], slips[i][j - 1]) + 1;
            best = min_int(best, slips[i - 1][j - 1] + !same_letter(t, k));
            if (i > 1 && j > 1 && same_letter(t, k - 1) && same_letter(t - 1, k))
                best = min_int(best, slips[i - 2][j - 2] + 1);
            slips[i][j] = best;
        }
    }
    return slips[rows][columns];
}

bool camsieve_name_is_near(const char *typed, const char *known)
{
    int typed_length = (int)strnlen(typed, MAX_COMPARED);
    int known_length = (int)strnlen(known, MAX_COMPARED);
    if (known_length >= SHORTEST_STEM && strncasecmp(typed, known, (size_t)known_length) == 0)
        return true;
    return camsieve_name_distance(typed, known) * LETTERS_PER_SLIP <=
           max_int(typed_length, known_length);
}
