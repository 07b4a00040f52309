#include "media/orient.h"

#include <stdlib.h>

unsigned orient_from_matrix(const int32_t matrix[9])
{
    /* The matrix maps (x, y) to (a x + c y, b x + d y). */
    const int64_t a = matrix[0], b = matrix[1], c = matrix[3], d = matrix[4];
    if (llabs(b) > llabs(a))
        return CAMSIEVE_TURN_TRANSPOSE | (c < 0 ? CAMSIEVE_TURN_MIRROR : 0) |
               (b < 0 ? CAMSIEVE_TURN_FLIP : 0);
    return (a < 0 ? CAMSIEVE_TURN_MIRROR : 0) | (d < 0 ? CAMSIEVE_TURN_FLIP : 0);
}
