/* Tells constant and two-valued data from the rest. Most data is settled by its first values. */
#include "trace/fingerprint.h"

#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#define STRETCH 1024 /* elements that are passed over at once */

static void note(struct variety *variety, uint64_t value)
{
    if (variety->count == VARIETY_MANY)
        return;
    for (int index = 0; index < variety->count; index++)
        if (variety->seen[index] == value)
            return;
    if (variety->count < VARIETY_TWO_VALUES)
        variety->seen[variety->count] = value;
    variety->count++;
}

void variety_merge(struct variety *total, const struct variety *more)
{
    if (more->count == VARIETY_MANY)
        total->count = VARIETY_MANY;
    for (int index = 0; index < more->count && total->count < VARIETY_MANY; index++)
        note(total, more->seen[index]);
}

typedef uint8_t vector8 __attribute__((vector_size(16)));
typedef uint16_t vector16 __attribute__((vector_size(16)));
typedef uint32_t vector32 __attribute__((vector_size(16)));
typedef uint64_t vector64 __attribute__((vector_size(16)));

/* Sets the bits of those elements that are equal. */
static inline vector8 equal_elements(vector8 a, vector8 b, size_t width)
{
    if (width == 1)
        return (vector8)(a == b);
    if (width == 2)
        return (vector8)((vector16)a == (vector16)b);
    vector64 halves = (vector64)((vector32)a == (vector32)b);
    return (vector8)(width == 4 ? halves : halves & (halves << 32 | halves >> 32));
}

/* Inlined for each width. */
__attribute__((always_inline)) static inline bool
holds_only(const uint8_t *values, size_t width, const uint8_t *first, const uint8_t *second)
{
    vector8 one, other, next, known = ~(vector8){0};
    for (size_t at = 0; at < sizeof one; at++) {
        one[at] = first[at % width];
        other[at] = second[at % width];
    }
#pragma GCC unroll 4
    for (size_t at = 0; at < STRETCH * width; at += sizeof next) {
        memcpy(&next, values + at, sizeof next);
        known &= equal_elements(next, one, width) | equal_elements(next, other, width);
    }
    return (((vector64)known)[0] & ((vector64)known)[1]) == UINT64_MAX;
}

static bool stretch_is_known(const uint8_t *values, size_t width, const uint8_t *first,
                             const uint8_t *second)
{
    if (first == second)
        return memcmp(values, first, width) == 0 &&
               memcmp(values, values + width, (STRETCH - 1) * width) == 0;
    switch (width) {
    case 1:
        return holds_only(values, 1, first, second);
    case 2:
        return holds_only(values, 2, first, second);
    case 4:
        return holds_only(values, 4, first, second);
    case 8:
        return holds_only(values, 8, first, second);
    default:
        return false;
    }
}

void variety_add(struct variety *variety, const void *values, size_t width, size_t count)
{
    if (variety->count == VARIETY_MANY || count == 0)
        return;
    const uint8_t *first = values, *second = first;
    for (size_t index = 0; index < count; index++) {
        const uint8_t *value = first + index * width;
        if (index % STRETCH == 0 && count - index >= STRETCH &&
            stretch_is_known(value, width, first, second)) {
            index += STRETCH - 1;
        } else if (memcmp(value, first, width) != 0 && memcmp(value, second, width) != 0) {
            if (second != first) {
                variety->count = VARIETY_MANY;
                return;
            }
            second = value;
        }
    }
    note(variety, XXH3_64bits(first, width));
    note(variety, XXH3_64bits(second, width));
}
