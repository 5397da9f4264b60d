/* A hash function, and the SplitMix64 generator that keyed random streams draw from. */
#include "base/random.h"

#include <gsl/gsl_randist.h>
#include <string.h>

static const uint64_t GOLDEN = 0x9E3779B97F4A7C15U;

/* SplitMix64's finaliser (Steele, Lea and Flood 2014). */
static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

static uint64_t little_endian(const unsigned char *bytes, size_t count) {
    uint64_t word = 0;
    for (size_t i = 0; i < count; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

static uint64_t whole_word(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static uint64_t absorb(uint64_t state, uint64_t word) {
    state = (state ^ word) * GOLDEN;
    return state ^ state >> 29;
}

uint64_t rx_hash(const void *bytes, size_t length, uint64_t seed) {
    const unsigned char *at = bytes;
    uint64_t state = seed + GOLDEN * (length + 1);
    if (length >= 32) { /* four chains at once keep the multiplier busy */
        uint64_t a = state, b = state + 1, c = state + 2, d = state + 3;
        for (; length >= 32; length -= 32, at += 32) {
            a = absorb(a, whole_word(at));
            b = absorb(b, whole_word(at + 8));
            c = absorb(c, whole_word(at + 16));
            d = absorb(d, whole_word(at + 24));
        }
        state = mix(mix(mix(mix(a) + b) + c) + d);
    }
    for (; length >= 8; length -= 8, at += 8)
        state = absorb(state, whole_word(at));
    return mix(state ^ little_endian(at, length));
}

uint64_t rx_random_key(uint64_t seed, const char *purpose, uint64_t first, uint64_t second) {
    return mix(mix(rx_hash(purpose, strlen(purpose), mix(seed)) + first) + second);
}

/* SplitMix64 as a GSL generator: GSL's own cut a seed to 32 bits, so two keys could share one. */
static void seed_stream(void *state, unsigned long seed) {
    *(uint64_t *)state = seed;
}

static uint64_t next_bits(void *state) {
    return mix(*(uint64_t *)state += GOLDEN);
}

static unsigned long next_integer(void *state) {
    return (unsigned long)(next_bits(state) >> 32);
}

static double next_fraction(void *state) {
    return (double)(next_bits(state) >> 11) * 0x1p-53;
}

static const gsl_rng_type splitmix = {"splitmix64", UINT32_MAX,   0, sizeof(uint64_t), seed_stream,
                                      next_integer, next_fraction};

gsl_rng *rx_random_new(rx_arena *arena, uint64_t key) {
    gsl_rng random = {.type = &splitmix, .state = rx_copy(arena, &key, 1, sizeof key)};
    return rx_copy(arena, &random, 1, sizeof random);
}

void rx_shuffle(gsl_rng *random, uint32_t *items, size_t count) {
    if (count)
        gsl_ran_shuffle(random, items, count, sizeof *items);
}
