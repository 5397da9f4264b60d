/* The vector kernel with 8 lanes, for AVX-512. */
#include "numeric/kernels/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL rx_avx512_kernel
#define KERNEL_NAME "avx512"
#define KERNEL_TARGET __attribute__((target("avx512f")))
#define LANES 8
#include "numeric/kernels/simd.h"

static bool runs_here(void) {
    return __builtin_cpu_supports("avx512f");
}

LANEWISE lanes fused(lanes a, lanes b, lanes c) {
    return _mm512_fmadd_pd(a, b, c);
}

LANEWISE lanes load_bytes(const uint8_t *from) {
    return _mm512_cvtepi32_pd(_mm256_cvtepu8_epi32(_mm_loadu_si64(from)));
}

LANEWISE lanes load_int32(const void *from) {
    return _mm512_cvtepi32_pd(_mm256_loadu_si256(from));
}

LANEWISE lanes pick(const void *window, lane_offsets offsets) {
    return _mm512_permutex2var_pd(load(window), _mm512_cvtepu32_epi64((__m256i)offsets),
                                  load((const double *)window + LANES));
}

LANEWISE lanes pick_int32(const void *window, lane_offsets offsets) {
    __m512i picked = _mm512_permutexvar_epi32(_mm512_castsi256_si512((__m256i)offsets),
                                              _mm512_loadu_si512(window));
    return _mm512_cvtepi32_pd(_mm512_castsi512_si256(picked));
}

LANEWISE lanes pinned(lanes x) {
    __asm__("" : "+v"(x));
    return x;
}

#include "numeric/kernels/simd_kernel.h"
#endif
