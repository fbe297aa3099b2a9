/* Fingerprints of values, which add up to the same whichever way the I/O was split.
 *
 * `sum` adds the values' words, wherever they are. `weighted` reads the array as a polynomial
 * modulo a prime of 63 bits: each byte is a coefficient, and its weight is a product of one power
 * for each axis, counted from the last. So moving a block multiplies `weighted` by a known factor,
 * and a new leading axis changes nothing. It guards against chance, not against forgery. */
#ifndef DAYU_TRACE_FINGERPRINT_H
#define DAYU_TRACE_FINGERPRINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FINGERPRINT_MAX_WIDTH (1 << 20) /* bytes of an element */
#define FINGERPRINT_PRIME (((uint64_t)1 << 63) - 10369365)

struct fingerprint {
    uint64_t sum, weighted;
};

/* Of a row-major array of `width`-byte elements at the origin. */
struct fingerprint fingerprint_of_array(const void *values, size_t width, int rank,
                                        const int64_t *lengths);

/* Of the same values `distance` further along each axis, which may be negative. */
struct fingerprint fingerprint_moved(struct fingerprint print, size_t width, int rank,
                                     const int64_t *distance);

/* Inline, or the recorder would link the kernels, and examine the processor in every process. */
static inline void fingerprint_add(struct fingerprint *total, struct fingerprint more)
{
    total->sum += more.sum;
    total->weighted = (total->weighted % FINGERPRINT_PRIME + more.weighted % FINGERPRINT_PRIME) %
                      FINGERPRINT_PRIME;
}

static inline bool fingerprint_equal(struct fingerprint a, struct fingerprint b)
{
    return a.sum == b.sum && a.weighted == b.weighted;
}

enum { VARIETY_NONE, VARIETY_CONSTANT, VARIETY_TWO_VALUES, VARIETY_MANY };

/* How many different values were seen. Starts as zeros. */
struct variety {
    int count; /* up to VARIETY_MANY */
    uint64_t seen[2];
};

void variety_add(struct variety *variety, const void *values, size_t width, size_t count);
void variety_merge(struct variety *total, const struct variety *more);

/* An operation's content_kind. Fingerprints compare only if all but the variety is equal. */
static inline int32_t fingerprint_kind(size_t width, bool big_endian, int variety)
{
    return (int32_t)width << 3 | big_endian << 2 | variety;
}

static inline int fingerprint_kind_variety(int32_t kind)
{
    return kind & 3;
}

static inline int32_t fingerprint_kind_encoding(int32_t kind)
{
    return kind & ~3;
}

static inline size_t fingerprint_kind_width(int32_t kind)
{
    return (uint32_t)kind >> 3;
}

/* The best that the processor has is used, and all give equal results. */
enum fingerprint_kernel { KERNEL_PORTABLE, KERNEL_AVX2, KERNEL_AVX512, KERNEL_END };

/* For tests and benchmarks. Returns false if the processor lacks it. */
bool fingerprint_use_kernel(enum fingerprint_kernel kernel);

#endif
