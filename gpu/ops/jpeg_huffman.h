/* Reading a JPEG's symbols: each is a Huffman code, followed by the bits of a coefficient. */
#ifndef GPU_OPS_JPEG_HUFFMAN_H
#define GPU_OPS_JPEG_HUFFMAN_H

#include "ops/jpeg_scan.h"

/* ---- Bits ---- */

/* The word after the two in use is loaded early, so that no symbol waits for memory. */
struct jpeg_reader {
    const uint32_t *words;
    int position;
    uint32_t high, low, ahead;
};

/* JPEG's bits come highest first, and every host of CUDA is little-endian. */
OP uint32_t jpeg_swap_bytes(uint32_t word)
{
#ifdef __CUDA_ARCH__
    return __byte_perm(word, 0, 0x0123);
#else
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
#endif
}

/* Older cards cache a load near the thread only if it is marked read-only. */
OP uint32_t jpeg_load_word(const uint32_t *word)
{
#ifdef __CUDA_ARCH__
    return __ldg(word);
#else
    return *word;
#endif
}

OP struct jpeg_reader jpeg_reader_at(const uint32_t *words, int position)
{
    const uint32_t *at = words + (position >> 5);
    struct jpeg_reader reader = {words, position, jpeg_swap_bytes(jpeg_load_word(at)),
                                 jpeg_swap_bytes(jpeg_load_word(at + 1)), jpeg_load_word(at + 2)};
    return reader;
}

/* The next 32 bits, which hold any symbol whole. */
OP uint32_t jpeg_peek_bits(const struct jpeg_reader *reader)
{
    return (uint32_t)(((uint64_t)reader->high << 32 | reader->low) << (reader->position & 31) >>
                      32);
}

/* At most 32. */
OP void jpeg_skip_bits(struct jpeg_reader *reader, int count)
{
    int before = reader->position;
    reader->position += count;
    if ((before ^ reader->position) & 32) {
        reader->high = reader->low;
        reader->low = jpeg_swap_bytes(reader->ahead);
        reader->ahead = jpeg_load_word(reader->words + (reader->position >> 5) + 2);
    }
}

/* ---- Symbols ---- */

/* Steps that end any block. */
enum { JPEG_END_OF_BLOCK = JPEG_COEFFICIENTS, JPEG_BAD_CODE };

/* `step` is how many coefficients the symbol covers: the zeros that it skips, and its own. */
OP uint16_t jpeg_symbol(int code_bits, int value_bits, int step)
{
    return (uint16_t)(step << 9 | value_bits << 5 | (code_bits + value_bits));
}

/* From 1 to 31, so every symbol moves the reader on. */
OP int jpeg_symbol_bits(int symbol)
{
    return symbol & 31;
}

OP int jpeg_symbol_step(int symbol)
{
    return symbol >> 9;
}

/* The symbol that `bits` start with. */
OP int jpeg_find_symbol(const struct jpeg_huffman *table, uint32_t bits)
{
    int symbol = table->lookup[bits >> (32 - JPEG_LOOKUP_BITS)];
    if (symbol)
        return symbol;
    /* Longer codes are larger numbers, so the limits that this one reaches give its length. */
    int length = JPEG_LOOKUP_BITS + 1;
    UNROLLED
    for (int i = JPEG_LOOKUP_BITS + 1; i <= JPEG_MAX_CODE_BITS; i++)
        length += (int)(bits >> 16) >= table->limits[i];
    if (length > JPEG_MAX_CODE_BITS)
        return jpeg_symbol(1, 0, JPEG_BAD_CODE);
    return table->symbols[(int)(bits >> (32 - length)) + table->offsets[length]];
}

/* The coefficient in the symbol that `bits` start with. A leading 0 makes it negative. */
OP int jpeg_symbol_value(int symbol, uint32_t bits)
{
    int mask = (1 << (symbol >> 5 & 15)) - 1;
    int value = (int)(bits >> (32 - jpeg_symbol_bits(symbol))) & mask;
    return value > mask >> 1 ? value : value - mask;
}

#endif
