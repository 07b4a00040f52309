#include "camsieve_private.h"
#include "ops/image.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MAX_COMPARED = 48, SHORTEST_ABBREVIATION = 3, SHORT_WORD = 3, LETTERS_PER_SLIP = 3 };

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

/* As "cartoonify" and "box:3" do. */
static bool adds_ending(const char *typed, const char *known)
{
    size_t length = strlen(known);
    return strncasecmp(typed, known, length) == 0 &&
           (length > SHORT_WORD || !isalpha((unsigned char)typed[length]));
}

/* A short word with another first letter is another word: "gpu" does not mean "cpu". */
static bool only_rhymes(const char *typed, const char *known)
{
    return *typed && strlen(known) == SHORT_WORD && !same_letter(typed, known) &&
           strcasecmp(typed + 1, known + 1) == 0;
}

bool camsieve_name_is_near(const char *typed, const char *known)
{
    if (*typed == '.' && *known == '.') { /* the dot of an extension tells nothing */
        typed++;
        known++;
    }
    if (adds_ending(typed, known))
        return true;
    int letters = max_int((int)strnlen(typed, MAX_COMPARED), (int)strnlen(known, MAX_COMPARED));
    return camsieve_name_distance(typed, known) * LETTERS_PER_SLIP <= letters &&
           !only_rhymes(typed, known);
}
