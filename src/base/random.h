/* Random streams that are the same on every machine. Each is keyed by what it is for, so that no
 * draw depends on the order in which work is done. */
#ifndef RX_BASE_RANDOM_H
#define RX_BASE_RANDOM_H

#include "base/arena.h"

#include <gsl/gsl_rng.h>

/* Derives the key of one use from a seed or from another key. */
uint64_t rx_random_key(uint64_t seed, const char *purpose, uint64_t first, uint64_t second);
gsl_rng *rx_random_new(rx_arena *arena, uint64_t key);
void rx_shuffle(gsl_rng *random, uint32_t *items, size_t count);

/* A fast 64-bit checksum (not cryptographic); `seed` chains pieces. */
uint64_t rx_hash(const void *bytes, size_t length, uint64_t seed);

#endif
