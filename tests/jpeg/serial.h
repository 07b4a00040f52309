/* The steps of gpu/cuda/jpeg.cu, taken one after another on the CPU, for machines without a GPU and
 * for the sanitizers and the fuzzer. Every buffer has exactly the size that the decoder asks for.
 */
#ifndef TESTS_JPEG_SERIAL_H
#define TESTS_JPEG_SERIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct serial_outcome {
    bool is_clean;      /* the steps had no doubt */
    bool libjpeg_reads; /* it found no damage */
    bool is_equal;      /* both, and the planes are the same */
    int rounds;         /* of the group that took most */
    int repair_rounds;
};

/* Decode by the kernels' steps and by libjpeg. All is false for a picture beyond `max_pixels`. */
struct serial_outcome serial_compare(const uint8_t *data, size_t size, int max_pixels);

#endif
