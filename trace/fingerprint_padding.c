#include "trace/fingerprint_kernels.h"

#include <string.h>

#define CHUNK 16

static size_t pad_portably(const uint8_t *bytes, size_t size, size_t row, uint8_t *padded)
{
    uint8_t *out = padded;
    for (size_t at = 0; at < size; at += row, out += padded_length(row)) {
        __builtin_prefetch(bytes + at + PREFETCH_DISTANCE);
        /* Whole chunks need no call, but reach past the row. */
        if (size - at >= row + CHUNK)
            for (size_t done = 0; done < row; done += CHUNK)
                memcpy(out + done, bytes + at + done, CHUNK);
        else
            memcpy(out, bytes + at, row);
        memset(out + row, 0, 4);
    }
    return (size_t)(out - padded);
}

#ifdef __x86_64__
#include <immintrin.h>

/* One shuffle spreads as many rows as a chunk has room for. */
__attribute__((target("avx2"))) static size_t pad_by_shuffles(const uint8_t *bytes, size_t size,
                                                              size_t row, uint8_t *padded)
{
    size_t length = padded_length(row), rows = CHUNK / length;
    int8_t sources[CHUNK];
    memset(sources, -1, sizeof sources); /* which gives a zero */
    for (size_t number = 0; number < rows; number++)
        for (size_t place = 0; place < row; place++)
            sources[number * length + place] = (int8_t)(number * row + place);

    const __m128i order = _mm_loadu_si128((const __m128i *)sources);
    size_t at = 0, out = 0;
    for (; rows && at + CHUNK <= size; at += rows * row, out += rows * length) {
        __builtin_prefetch(bytes + at + PREFETCH_DISTANCE);
        __m128i chunk = _mm_loadu_si128((const __m128i *)(bytes + at));
        _mm_storeu_si128((__m128i *)(padded + out), _mm_shuffle_epi8(chunk, order));
    }
    return out + pad_portably(bytes + at, size - at, row, padded + out);
}
#endif

row_padder *row_padder_of(enum fingerprint_kernel kernel)
{
#ifdef __x86_64__
    if (kernel != KERNEL_PORTABLE)
        return pad_by_shuffles;
#endif
    (void)kernel;
    return pad_portably;
}
