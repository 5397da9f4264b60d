/* Converts decimal numbers four at a time, for the AVX2 and AVX-512 kernels.
 *
 * A cell fills one half of a vector. With its mark taken out, a zero for its sign and zeros behind
 * it, it is a whole number of 16 digits. That is a multiple of ten below 10^16, which a double
 * holds exactly, and so one division by the value of the units' place rounds correctly. */
#include "numeric/kernels/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,fma")))
#define INLINED static inline __attribute__((always_inline)) TARGET

enum { MOST_CHARACTERS = 15 };

/* Two cells, byte by byte. */
typedef struct {
    __m256i digits;
    __m256i nines;  /* 9 in each place behind the units, and else 0 */
    __m256i minus;  /* all ones in the first byte of a negative number */
    __m256i faults; /* not 0 where a byte is no digit */
} cell_pair;

INLINED __m256i load_halves(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(_mm_loadu_si128(low)),
                                   _mm_loadu_si128(high), 1);
}

/* All ones in each of the cell's bytes. A cell that is too long counts as empty. */
INLINED const void *mask_of(const uint16_t *start) {
    static const uint64_t ones_then_zeros[4] = {UINT64_MAX, UINT64_MAX};
    size_t length = (size_t)start[1] - start[0] - 1;
    return (const char *)ones_then_zeros + 16 - (length > MOST_CHARACTERS ? 0 : length);
}

INLINED cell_pair read_pair(const char *text, const uint16_t *low, const uint16_t *high,
                            char mark) {
    const __m256i nine = _mm256_set1_epi8(9), first_byte = _mm256_set_epi64x(0, 255, 0, 255);
    __m256i bytes = load_halves(text + *low, text + *high);
    __m256i inside = load_halves(mask_of(low), mask_of(high));
    __m256i minus = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('-')) & first_byte;
    __m256i digits = (bytes ^ _mm256_set1_epi8('0')) & inside & ~minus;

    /* Subtracting from 0 spreads a bit over the higher ones of its word, and the shuffle carries it
     * on to the next word. A second mark stays among the digits, where it is a fault. */
    __m256i marks = _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(mark)) & _mm256_set1_epi8(1);
    __m256i from_mark = _mm256_sub_epi64(_mm256_setzero_si256(), marks);
    from_mark |= _mm256_shuffle_epi8(
        from_mark, _mm256_set_epi64x(0x0707070707070707, -1, 0x0707070707070707, -1));
    digits = _mm256_blendv_epi8(digits, _mm256_srli_si256(digits, 1), from_mark);
    return (cell_pair){digits, (from_mark | ~inside) & nine, minus, _mm256_subs_epu8(digits, nine)};
}

INLINED __m256i fours_of(__m256i digits) {
    return _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
                             _mm256_set1_epi32(1 << 16 | 100));
}

/* Bits below 2^52 that are set in the fraction of 2^52 add their value to it. */
INLINED __m256d as_doubles(__m256i whole) {
    const __m256d offset = _mm256_set1_pd(0x1p52);
    return (__m256d)(whole | (__m256i)offset) - offset;
}

/* The numbers that the digits of cells 0 and 2, and of cells 1 and 3, spell. */
INLINED __m256d numbers_of(__m256i even, __m256i odd) {
    __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(fours_of(even), fours_of(odd)),
                                       _mm256_set1_epi32(1 << 16 | 10000));
    return _mm256_fmadd_pd(as_doubles(eights & _mm256_set1_epi64x(UINT32_MAX)), _mm256_set1_pd(1e8),
                           as_doubles(_mm256_srli_epi64(eights, 32)));
}

/* Four numbers, each of which is `whole` / `unit` with a sign. */
typedef struct {
    __m256d whole, unit, sign;
    __m256i faults;
} quotients;

INLINED quotients read_four(const char *text, const uint16_t *start, size_t stride, char mark) {
    cell_pair even = read_pair(text, start, start + 2 * stride, mark);
    cell_pair odd = read_pair(text, start + stride, start + 3 * stride, mark);
    return (quotients){numbers_of(even.digits, odd.digits), numbers_of(even.nines, odd.nines) + 1,
                       (__m256d)_mm256_slli_epi64(_mm256_unpacklo_epi64(even.minus, odd.minus), 63),
                       _mm256_unpacklo_epi64(even.faults, odd.faults) |
                           _mm256_unpackhi_epi64(even.faults, odd.faults)};
}

/* Returns a bit for each of the four that is right. */
INLINED unsigned store_four(quotients of, double divisor, void *out) {
    __m256d first_place = _mm256_blendv_pd(_mm256_set1_pd(1e15), _mm256_set1_pd(1e14), of.sign);
    /* The first digit is the units, or lies before them and is not 0. */
    __m256i right = (__m256i)((of.unit == first_place) |
                              ((of.unit < first_place) & (of.whole >= first_place))) &
                    (of.faults == 0);
    __m256d size = of.whole / of.unit;
    if (!divisor) {
        _mm256_storeu_pd(out, _mm256_or_pd(size, of.sign));
        return (unsigned)_mm256_movemask_pd((__m256d)right);
    }
    /* Two roundings move a whole count by less than this share, and a 15th digit by more. */
    const double rounding = 4e-16;
    __m256d scaled = size * divisor, count = _mm256_round_pd(scaled, _MM_FROUND_NINT);
    __m256d distance = _mm256_andnot_pd(_mm256_set1_pd(-0.0), scaled - count);
    right &= (__m256i)((distance <= rounding * count) & (count <= (double)INT32_MAX));
    _mm_storeu_si128(out, _mm256_cvtpd_epi32(_mm256_or_pd(count, of.sign)));
    return (unsigned)_mm256_movemask_pd((__m256d)right);
}

/* Two short loops keep more cells in flight than one long one. */
TARGET uint64_t rx_avx2_read_decimals(rx_text_cells cells, char mark, double divisor, void *out) {
    quotients found[RX_DECIMALS_AT_ONCE / 4];
    size_t fours = cells.count / 4, size = divisor ? sizeof(int32_t) : sizeof(double);
    for (size_t i = 0; i < fours; i++)
        found[i] = read_four(cells.text, cells.starts + 4 * i * cells.stride, cells.stride, mark);
    uint64_t read = 0;
    for (size_t i = 0; i < fours; i++)
        read |= (uint64_t)store_four(found[i], divisor, (char *)out + 4 * i * size) << 4 * i;
    return ~read & UINT64_MAX >> (RX_DECIMALS_AT_ONCE - cells.count);
}
#endif
