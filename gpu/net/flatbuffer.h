/* A reader of FlatBuffers, the container of TensorFlow Lite's files, that trusts nothing in them.
 *
 * A read that would leave the file marks it as damaged and gives zero, as does a missing field but
 * without the mark. So a caller may follow a path to its end, and check once.
 */
#ifndef GPU_NET_FLATBUFFER_H
#define GPU_NET_FLATBUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct flatbuffer {
    const uint8_t *bytes;
    size_t size;
    bool is_damaged;
};

/* At 0 if it is missing, and then it has no fields. */
struct flat_table {
    struct flatbuffer *file;
    uint64_t at;
};

/* All of its elements lie within the file. */
struct flat_vector {
    struct flatbuffer *file;
    uint64_t at;
    uint32_t count;
};

struct flat_table flat_root(struct flatbuffer *file);

/* Fields are numbered from 0, in the order of the schema. A number has 1 to 4 bytes. */
uint32_t flat_number(struct flat_table table, int field, int bytes);
struct flat_vector flat_vector(struct flat_table table, int field, int element_bytes);

/* For vectors whose elements have 4 bytes. */
uint32_t flat_number_at(struct flat_vector vector, uint32_t index);
struct flat_table flat_table_at(struct flat_vector vector, uint32_t index);

#endif
