/* The inner loop of fingerprinting: the dot product of a tile's 32-bit limbs with their weights. */
#ifndef DAYU_TRACE_FINGERPRINT_KERNELS_H
#define DAYU_TRACE_FINGERPRINT_KERNELS_H

#include "trace/fingerprint.h"

/* A weight is cut into parts so short that a whole tile's products add up without overflow. */
#define TILE_BYTES 4096
#define TILE_LIMBS (TILE_BYTES / 4)
#define WEIGHT_PARTS 3
#define WEIGHT_PART_BITS 21

/* The hardware prefetcher stops at each page's end. */
#define PREFETCH_DISTANCE 4096

struct tile_weights {
    _Alignas(64) uint32_t parts[WEIGHT_PARTS][TILE_LIMBS];
};

struct tile_sums {
    uint64_t words;
    uint64_t parts[WEIGHT_PARTS];
};

/* Adds `size` bytes, at most a tile, to `sums`. Words are 1, 2 or 4 bytes long. */
typedef void tile_kernel(const uint8_t *bytes, size_t size, size_t word,
                         const struct tile_weights *weights, struct tile_sums *sums);

/* NULL if the processor lacks it. */
tile_kernel *tile_kernel_of(enum fingerprint_kernel kernel);

/* A row's bytes, rounded up to whole limbs. */
static inline size_t padded_length(size_t row)
{
    return (row + 3) / 4 * 4;
}

/* Copies rows of `row` bytes so that each starts at a limb, and returns their new size. Writes up
 * to PADDING_SLACK bytes past that. */
#define PADDING_SLACK 16
typedef size_t row_padder(const uint8_t *bytes, size_t size, size_t row, uint8_t *padded);

/* For a processor that has the kernel. */
row_padder *row_padder_of(enum fingerprint_kernel kernel);

#endif
