/* Sixteen bytes that are compared at once, and the result as bits. x86 has an instruction for that.
 */
#ifndef RX_BASE_SYSTEM_BYTE_VECTOR_H
#define RX_BASE_SYSTEM_BYTE_VECTOR_H

#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef uint8_t rx_byte_vector __attribute__((vector_size(16)));

/* A bit for each byte of a comparison's result, the first byte's lowest. */
static inline unsigned rx_bits_of(rx_byte_vector matches) {
#ifdef __SSE2__
    return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
    typedef uint64_t word_pair __attribute__((vector_size(16)));
    const rx_byte_vector weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    word_pair halves = (word_pair)(matches & weights); /* the product adds up a word's bytes */
    return (unsigned)(halves[0] * 0x0101010101010101 >> 56 |
                      halves[1] * 0x0101010101010101 >> 56 << 8);
#endif
}

#endif
