/* The kernel for AVX2 with FMA, whose vectors hold 4 doubles. */
#include "numeric/kernels/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL rx_avx2_kernel
#define KERNEL_NAME "avx2"
#define KERNEL_TARGET __attribute__((target("avx2,fma")))
#define LANES 4
#include "numeric/kernels/simd.h"

static bool runs_here(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

SIMD_INLINE vector fmadd(vector a, vector b, vector c) {
    return _mm256_fmadd_pd(a, b, c);
}

SIMD_INLINE vector load_bytes(const uint8_t *from) {
    int32_t word; /* older compilers lack _mm_loadu_si32() */
    memcpy(&word, from, sizeof word);
    return _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_cvtsi32_si128(word)));
}

SIMD_INLINE vector load_int32(const void *from) {
    return _mm256_cvtepi32_pd(_mm_loadu_si128(from));
}

/* AVX2 moves only 32-bit words at will, and only within one vector. */
SIMD_INLINE vector permute(const void *window, vector_offsets offsets) {
    vector_bits wide = (vector_bits)_mm256_cvtepu32_epi64((__m128i)offsets);
    __m256i words = (__m256i)(wide << 1 | wide << 33 | 1ULL << 32);
    __m256 low = _mm256_permutevar8x32_ps((__m256)load(window), words);
    __m256 high = _mm256_permutevar8x32_ps((__m256)load((const double *)window + LANES), words);
    return _mm256_blendv_pd((vector)low, (vector)high, (vector)(wide << 61));
}

SIMD_INLINE vector permute_int32(const void *window, vector_offsets offsets) {
    __m256i picked = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(window),
                                                 _mm256_castsi128_si256((__m128i)offsets));
    return _mm256_cvtepi32_pd(_mm256_castsi256_si128(picked));
}

SIMD_INLINE vector in_register(vector x) {
    __asm__("" : "+v"(x));
    return x;
}

#include "numeric/kernels/simd_kernel.h"
#endif
