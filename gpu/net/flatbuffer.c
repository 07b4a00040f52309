/* Places are 64-bit sums of a few 32-bit numbers, so they cannot wrap. */
#include "net/flatbuffer.h"

enum { OFFSET_BYTES = 4, SLOT_BYTES = 2, VTABLE_HEADER_BYTES = 4 };

static bool holds(struct flatbuffer *file, uint64_t at, uint64_t bytes)
{
    bool is_inside = at <= file->size && bytes <= file->size - at;
    file->is_damaged |= !is_inside;
    return is_inside;
}

static uint32_t read_number(struct flatbuffer *file, uint64_t at, int bytes)
{
    if (!holds(file, at, (uint64_t)bytes))
        return 0;
    uint32_t number = 0;
    for (int i = 0; i < bytes; i++)
        number |= (uint32_t)file->bytes[at + (uint64_t)i] << 8 * i;
    return number;
}

/* An offset counts from its own place. */
static uint64_t follow(struct flatbuffer *file, uint64_t at)
{
    return at + read_number(file, at, OFFSET_BYTES);
}

/* A table starts with the distance back to its vtable, which has a slot for each field. */
static uint64_t find_field(struct flat_table table, int field)
{
    if (!table.at)
        return 0;
    int64_t vtable = (int64_t)table.at - (int32_t)read_number(table.file, table.at, OFFSET_BYTES);
    uint32_t vtable_bytes = read_number(table.file, (uint64_t)vtable, SLOT_BYTES);
    uint32_t slot = VTABLE_HEADER_BYTES + SLOT_BYTES * (uint32_t)field;
    if (slot + SLOT_BYTES > vtable_bytes)
        return 0;
    uint32_t offset = read_number(table.file, (uint64_t)vtable + slot, SLOT_BYTES);
    return offset ? table.at + offset : 0;
}

struct flat_table flat_root(struct flatbuffer *file)
{
    return (struct flat_table){file, follow(file, 0)};
}

uint32_t flat_number(struct flat_table table, int field, int bytes)
{
    uint64_t at = find_field(table, field);
    return at ? read_number(table.file, at, bytes) : 0;
}

struct flat_vector flat_vector(struct flat_table table, int field, int element_bytes)
{
    struct flat_vector empty = {table.file, 0, 0};
    uint64_t at = find_field(table, field);
    if (!at)
        return empty;
    at = follow(table.file, at);
    struct flat_vector vector = {table.file, at + OFFSET_BYTES,
                                 read_number(table.file, at, OFFSET_BYTES)};
    bool fits = holds(table.file, vector.at, (uint64_t)vector.count * (uint64_t)element_bytes);
    return fits ? vector : empty;
}

static uint64_t find_element(struct flat_vector vector, uint32_t index)
{
    vector.file->is_damaged |= index >= vector.count;
    return index < vector.count ? vector.at + (uint64_t)index * OFFSET_BYTES : 0;
}

uint32_t flat_number_at(struct flat_vector vector, uint32_t index)
{
    uint64_t at = find_element(vector, index);
    return at ? read_number(vector.file, at, OFFSET_BYTES) : 0;
}

struct flat_table flat_table_at(struct flat_vector vector, uint32_t index)
{
    uint64_t at = find_element(vector, index);
    return (struct flat_table){vector.file, at ? follow(vector.file, at) : 0};
}
