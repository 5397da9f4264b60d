/* The vector kernel with 4 lanes, for AVX2 with FMA. */
#include "features/kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL rx_avx2_kernel
#define KERNEL_NAME "avx2"
#define KERNEL_TARGET __attribute__((target("avx2,fma")))
#define LANES 4
#include "features/lanes.h"

static bool runs_here(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

LANEWISE lanes fused(lanes a, lanes b, lanes c) {
    return _mm256_fmadd_pd(a, b, c);
}

LANEWISE lanes load_bytes(const uint8_t *from) {
    return _mm256_cvtepi32_pd(_mm_cvtepu8_epi32(_mm_loadu_si32(from)));
}

LANEWISE lanes load_int32(const void *from) {
    return _mm256_cvtepi32_pd(_mm_loadu_si128(from));
}

LANEWISE lanes pinned(lanes x) {
    __asm__("" : "+v"(x));
    return x;
}

#include "features/lanes_kernel.h"
#endif
