/* The kernel for AVX-512, whose vectors hold 8 doubles. */
#include "numeric/kernels/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL rx_avx512_kernel
#define KERNEL_NAME "avx512"
/* These versions of clang treat 512-bit registers as a feature of their own. */
#if defined(__clang__) && __clang_major__ >= 18 && __clang_major__ <= 21
#define KERNEL_TARGET __attribute__((target("avx512f,avx512dq,avx512bw,evex512")))
#else
#define KERNEL_TARGET __attribute__((target("avx512f,avx512dq,avx512bw")))
#endif
#define LANES 8
#include "numeric/kernels/simd.h"

static bool runs_here(void) {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512bw");
}

SIMD_INLINE vector fmadd(vector a, vector b, vector c) {
    return _mm512_fmadd_pd(a, b, c);
}

SIMD_INLINE vector load_bytes(const uint8_t *from) {
    return _mm512_cvtepi64_pd(_mm512_cvtepu8_epi64(_mm_loadl_epi64((const void *)from)));
}

SIMD_INLINE vector load_int32(const void *from) {
    return _mm512_cvtepi32_pd(_mm256_loadu_si256(from));
}

SIMD_INLINE vector permute(const void *window, vector_offsets offsets) {
    return _mm512_permutex2var_pd(load(window), _mm512_cvtepu32_epi64((__m256i)offsets),
                                  load((const double *)window + LANES));
}

SIMD_INLINE vector permute_int32(const void *window, vector_offsets offsets) {
    __m512i picked = _mm512_permutexvar_epi32(_mm512_castsi256_si512((__m256i)offsets),
                                              _mm512_loadu_si512(window));
    return _mm512_cvtepi32_pd(_mm512_castsi512_si256(picked));
}

SIMD_INLINE vector in_register(vector x) {
    __asm__("" : "+v"(x));
    return x;
}

#include "numeric/kernels/simd_kernel.h"
#endif
