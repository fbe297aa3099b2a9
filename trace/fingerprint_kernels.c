#include "trace/fingerprint_kernels.h"

#include <endian.h>
#include <string.h>

static inline uint32_t add_words(uint32_t limb, size_t word)
{
    if (word == 1)
        limb = (limb & 0x00ff00ff) + (limb >> 8 & 0x00ff00ff);
    return word == 4 ? limb : (limb & 0xffff) + (limb >> 16);
}

static inline void add_limbs(const uint8_t *bytes, size_t from, size_t size, size_t word,
                             const struct tile_weights *weights, struct tile_sums *sums)
{
    struct tile_sums local = *sums;
    for (size_t at = from; at < size; at += 4) {
        uint32_t limb = 0;
        if (size - at >= 4)
            memcpy(&limb, bytes + at, 4);
        else
            memcpy(&limb, bytes + at, size - at);
        limb = le32toh(limb);
        local.words += add_words(limb, word);
        local.parts[0] += (uint64_t)limb * weights->parts[0][at / 4];
        local.parts[1] += (uint64_t)limb * weights->parts[1][at / 4];
        local.parts[2] += (uint64_t)limb * weights->parts[2][at / 4];
    }
    *sums = local;
}

/* A fixed count and a constant `word` let the compiler use whatever vectors the processor has. */
__attribute__((always_inline)) static inline size_t add_blocks(const uint8_t *bytes, size_t size,
                                                               size_t word,
                                                               const struct tile_weights *weights,
                                                               struct tile_sums *sums)
{
    enum { BLOCK_LIMBS = 128 };
    size_t first = 0;
    for (; 4 * (first + BLOCK_LIMBS) <= size; first += BLOCK_LIMBS) {
        uint64_t words = 0, low = 0, middle = 0, high = 0;
        for (size_t line = 0; line < (size_t)4 * BLOCK_LIMBS; line += 64)
            __builtin_prefetch(bytes + 4 * first + line + PREFETCH_DISTANCE);
#pragma omp simd reduction(+ : words, low, middle, high)
        for (size_t i = 0; i < BLOCK_LIMBS; i++) {
            uint32_t limb;
            memcpy(&limb, bytes + 4 * (first + i), 4);
            limb = le32toh(limb);
            words += add_words(limb, word);
            low += (uint64_t)limb * weights->parts[0][first + i];
            middle += (uint64_t)limb * weights->parts[1][first + i];
            high += (uint64_t)limb * weights->parts[2][first + i];
        }
        sums->words += words;
        sums->parts[0] += low;
        sums->parts[1] += middle;
        sums->parts[2] += high;
    }
    return 4 * first;
}

static void portable_kernel(const uint8_t *bytes, size_t size, size_t word,
                            const struct tile_weights *weights, struct tile_sums *sums)
{
    size_t done = word == 4   ? add_blocks(bytes, size, 4, weights, sums)
                  : word == 2 ? add_blocks(bytes, size, 2, weights, sums)
                              : add_blocks(bytes, size, 1, weights, sums);
    add_limbs(bytes, done, size, word, weights, sums);
}

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>

/* Adjacent words are added into fields of twice their length, which a tile cannot overflow. */
static uint64_t low_words_mask(size_t word)
{
    return word == 1 ? 0x00ff00ff00ff00ff : word == 2 ? 0x0000ffff0000ffff : 0x00000000ffffffff;
}

static void add_lanes(const uint64_t *words, const uint64_t *parts, int lanes, size_t word,
                      struct tile_sums *sums)
{
    for (int lane = 0; lane < lanes; lane++) {
        uint64_t fields = words[lane];
        if (word == 1)
            fields = (fields & low_words_mask(2)) + (fields >> 16 & low_words_mask(2));
        sums->words += word == 4 ? fields : (fields & low_words_mask(4)) + (fields >> 32);
        for (int part = 0; part < WEIGHT_PARTS; part++)
            sums->parts[part] += parts[part * lanes + lane];
    }
}

/* The multiplications take the low half of each 64-bit lane: first the even limbs, then the odd. */
__attribute__((target("avx2"))) static void avx2_kernel(const uint8_t *bytes, size_t size,
                                                        size_t word,
                                                        const struct tile_weights *weights,
                                                        struct tile_sums *sums)
{
    const __m256i mask = _mm256_set1_epi64x((long long)low_words_mask(word));
    const __m256i shift = _mm256_set1_epi64x(8 * (long long)word);
    __m256i words = {0}, parts[WEIGHT_PARTS] = {0};
    size_t at = 0;
    for (; at + sizeof words <= size; at += sizeof words) {
        __builtin_prefetch(bytes + at + PREFETCH_DISTANCE);
        __m256i even = _mm256_loadu_si256((const __m256i *)(bytes + at));
        __m256i odd = _mm256_srli_epi64(even, 32);
        words = _mm256_add_epi64(
            words, _mm256_add_epi64(even & mask, _mm256_srlv_epi64(even, shift) & mask));
#pragma GCC unroll 3
        for (int part = 0; part < WEIGHT_PARTS; part++) {
            __m256i weight = _mm256_load_si256((const __m256i *)&weights->parts[part][at / 4]);
            parts[part] = _mm256_add_epi64(parts[part], _mm256_mul_epu32(even, weight));
            parts[part] = _mm256_add_epi64(
                parts[part], _mm256_mul_epu32(odd, _mm256_shuffle_epi32(weight, 0xb1)));
        }
    }
    uint64_t word_lanes[4], part_lanes[WEIGHT_PARTS * 4];
    memcpy(word_lanes, &words, sizeof words);
    memcpy(part_lanes, parts, sizeof parts);
    add_lanes(word_lanes, part_lanes, 4, word, sums);
    add_limbs(bytes, at, size, word, weights, sums);
}

__attribute__((target("avx512f"))) static void avx512_kernel(const uint8_t *bytes, size_t size,
                                                             size_t word,
                                                             const struct tile_weights *weights,
                                                             struct tile_sums *sums)
{
    const __m512i mask = _mm512_set1_epi64((long long)low_words_mask(word));
    const __m512i shift = _mm512_set1_epi64(8 * (long long)word);
    __m512i words = {0}, parts[WEIGHT_PARTS] = {0};
    size_t at = 0;
    for (; at + sizeof words <= size; at += sizeof words) {
        __builtin_prefetch(bytes + at + PREFETCH_DISTANCE);
        __m512i even = _mm512_loadu_si512(bytes + at);
        __m512i odd = _mm512_srli_epi64(even, 32);
        words = _mm512_add_epi64(
            words, _mm512_add_epi64(even & mask, _mm512_srlv_epi64(even, shift) & mask));
#pragma GCC unroll 3
        for (int part = 0; part < WEIGHT_PARTS; part++) {
            __m512i weight = _mm512_load_si512(&weights->parts[part][at / 4]);
            parts[part] = _mm512_add_epi64(parts[part], _mm512_mul_epu32(even, weight));
            parts[part] = _mm512_add_epi64(
                parts[part], _mm512_mul_epu32(odd, _mm512_shuffle_epi32(weight, _MM_PERM_CDAB)));
        }
    }
    uint64_t word_lanes[8], part_lanes[WEIGHT_PARTS * 8];
    memcpy(word_lanes, &words, sizeof words);
    memcpy(part_lanes, parts, sizeof parts);
    add_lanes(word_lanes, part_lanes, 8, word, sums);
    add_limbs(bytes, at, size, word, weights, sums);
}

/* __builtin_cpu_supports would have every traced process ask as it loads, and in a virtual machine
 * that takes a tenth of a millisecond. `registers` are those that the system must save. */
__attribute__((target("xsave"))) static bool can_use(unsigned feature, unsigned registers)
{
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && (c & bit_OSXSAVE) &&
           (_xgetbv(0) & registers) == registers && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
           (b & feature);
}
#endif

tile_kernel *tile_kernel_of(enum fingerprint_kernel kernel)
{
#ifdef __x86_64__
    enum { AVX_REGISTERS = 0x06, AVX512_REGISTERS = 0xe6 };
    if (kernel == KERNEL_AVX512 && can_use(bit_AVX512F, AVX512_REGISTERS))
        return avx512_kernel;
    if (kernel == KERNEL_AVX2 && can_use(bit_AVX2, AVX_REGISTERS))
        return avx2_kernel;
#endif
    return kernel == KERNEL_PORTABLE ? portable_kernel : NULL;
}
