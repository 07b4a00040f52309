/* The values of options: whatever is accepted is within its limits. */
#include "fuzz.h"

#include "camsieve_private.h"
#include "options/values.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    int width, height, index;
    if (parse_size("size", text, &width, &height)) {
        assert(width >= 1 && width <= CAMSIEVE_MAX_SIDE);
        assert(height >= 1 && height <= CAMSIEVE_MAX_SIDE);
        assert(width * height <= CAMSIEVE_MAX_PIXELS);
    }
    if (parse_block("block", text, &width, &height))
        assert(width >= 1 && height >= 1 && width * height <= CAMSIEVE_MAX_BLOCK_THREADS);
    struct rate rate;
    if (parse_rate("fps", text, &rate))
        assert(rate.frames > 0 && rate.seconds > 0);
    int64_t number;
    if (parse_integer("threads", text, 1, 256, &number))
        assert(number >= 1 && number <= 256);
    if (parse_choice("backend", text, "auto|cuda|cpu", &index))
        assert(index >= 0 && index < 3);
    free(text);
    return 0;
}
