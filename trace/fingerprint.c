#include "trace/fingerprint.h"

#include "trace/fingerprint_kernels.h"
#include "trace/rows.h"

#include <pthread.h>
#include <string.h>

/* These numbers are part of the trace format. The prime is a safe one, so the powers of any base
 * repeat only after 2^62 steps. The last axis counts bytes, with the base 256. */
#define PRIME FINGERPRINT_PRIME
#define PRIME_GAP (((uint64_t)1 << 63) - PRIME)
#define BASE_SEED 0x1e3779b97f4a7c15

/* Weighing a tile of short rows pays once this many tiles use the weights. */
#define MIN_SHARED_TILES 2

__extension__ typedef unsigned __int128 wide;

static pthread_once_t prepared = PTHREAD_ONCE_INIT;
static tile_kernel *kernel;
static row_padder *pad_rows;
static uint64_t squares[TRACE_MAX_RANK][64]; /* each axis's base to the power 2^n */
static struct tile_weights row_weights;

static inline uint64_t reduce(wide number)
{
    const uint64_t low_bits = ((uint64_t)1 << 63) - 1;
    uint64_t high = (uint64_t)(number >> 63); /* every number here is below 2^127 */
    number = (wide)high * PRIME_GAP + ((uint64_t)number & low_bits);
    uint64_t rest = (uint64_t)(number >> 63) * PRIME_GAP + ((uint64_t)number & low_bits);
    return rest >= PRIME ? rest - PRIME : rest;
}

static inline uint64_t multiply(uint64_t a, uint64_t b)
{
    return reduce((wide)a * b);
}

/* Multiplies by the base of an axis, counted from the last, to a power. */
static uint64_t scale(uint64_t number, int axis, uint64_t exponent)
{
    for (; exponent; exponent &= exponent - 1)
        number = multiply(number, squares[axis][__builtin_ctzll(exponent)]);
    return number;
}

static void set_weight(struct tile_weights *weights, size_t limb, uint64_t weight)
{
    for (int part = 0; part < WEIGHT_PARTS; part++)
        weights->parts[part][limb] =
            weight >> part * WEIGHT_PART_BITS & ((1U << WEIGHT_PART_BITS) - 1);
}

static uint64_t get_weight(const struct tile_weights *weights, size_t limb)
{
    uint64_t weight = 0;
    for (int part = 0; part < WEIGHT_PARTS; part++)
        weight |= (uint64_t)weights->parts[part][limb] << part * WEIGHT_PART_BITS;
    return weight;
}

static bool choose_kernel(enum fingerprint_kernel choice)
{
    tile_kernel *chosen = tile_kernel_of(choice);
    if (!chosen)
        return false;
    kernel = chosen;
    pad_rows = row_padder_of(choice);
    return true;
}

static void prepare(void)
{
    uint64_t mixed = BASE_SEED;
    for (int axis = 0; axis < TRACE_MAX_RANK; axis++) {
        /* No base may be a small power of another, as it would be without the shift. */
        mixed = (mixed ^ mixed >> 29) * BASE_SEED;
        squares[axis][0] = axis == 0 ? 256 : reduce(mixed);
        for (int bit = 1; bit < 64; bit++)
            squares[axis][bit] = multiply(squares[axis][bit - 1], squares[axis][bit - 1]);
    }
    uint64_t weight = 1;
    for (size_t limb = 0; limb < TILE_LIMBS; limb++) {
        set_weight(&row_weights, limb, weight);
        weight = scale(weight, 0, 4);
    }
    for (int choice = KERNEL_END - 1; !kernel; choice--)
        choose_kernel(choice);
}

bool fingerprint_use_kernel(enum fingerprint_kernel choice)
{
    pthread_once(&prepared, prepare);
    return choose_kernel(choice);
}

/* An array of bytes, with its axes counted from the last. Tiles cut the axis `cut`, and hold the
 * axes below it whole. */
struct array {
    int rank;
    size_t length[TRACE_MAX_RANK], stride[TRACE_MAX_RANK + 1];
    size_t word;
    size_t padded_row; /* a short row's length in whole limbs */
    uint8_t *padded;   /* room for a tile of such rows; NULL if they need no padding */
    int cut;
    size_t tile_length; /* along `cut` */
    const struct tile_weights *weights;
    uint64_t tile_factor; /* from one tile to the next */
};

static struct fingerprint of_tiles(const struct array *array, const uint8_t *bytes)
{
    size_t size = array->stride[array->cut + 1];
    size_t tile_size = array->tile_length * array->stride[array->cut];
    struct fingerprint print = {0};
    uint64_t weight = 1;
    for (size_t at = 0; at < size; at += tile_size) {
        struct tile_sums sums = {0};
        size_t taken = size - at < tile_size ? size - at : tile_size;
        if (array->padded)
            taken = pad_rows(bytes + at, taken, array->length[0], array->padded);
        kernel(array->padded ? array->padded : bytes + at, taken, array->word, array->weights,
               &sums);
        wide whole = 0;
        for (int part = 0; part < WEIGHT_PARTS; part++)
            whole += (wide)sums.parts[part] << part * WEIGHT_PART_BITS;
        print.sum += sums.words;
        print.weighted = reduce((wide)reduce(whole) * weight + print.weighted);
        weight = multiply(weight, array->tile_factor);
    }
    return print;
}

static struct fingerprint of_slices(const struct array *array, int axis, const uint8_t *bytes)
{
    if (axis == array->cut)
        return of_tiles(array, bytes);
    struct fingerprint print = {0};
    uint64_t weight = 1;
    for (size_t index = 0; index < array->length[axis]; index++) {
        struct fingerprint slice = of_slices(array, axis - 1, bytes + index * array->stride[axis]);
        print.sum += slice.sum;
        print.weighted = reduce((wide)slice.weighted * weight + print.weighted);
        weight = multiply(weight, squares[axis][0]);
    }
    return print;
}

static size_t padded_stride(const struct array *array, int axis)
{
    return array->stride[axis] / array->length[0] * array->padded_row;
}

/* Many short rows go through the kernel at once, with weights made for their shape. Not inlined,
 * so that only this path needs the stack for them. */
__attribute__((noinline)) static struct fingerprint of_short_rows(struct array *array,
                                                                  const uint8_t *bytes)
{
    _Alignas(64) uint8_t padded[TILE_BYTES + PADDING_SLACK];
    array->padded_row = padded_length(array->length[0]);
    array->padded = array->padded_row == array->length[0] ? NULL : padded;
    while (padded_stride(array, array->cut + 1) <= TILE_BYTES / 2)
        array->cut++;
    array->tile_length = TILE_BYTES / padded_stride(array, array->cut);
    array->tile_factor = scale(1, array->cut, array->tile_length);

    struct tile_weights weights;
    for (size_t limb = 0; limb < array->padded_row / 4; limb++)
        set_weight(&weights, limb, get_weight(&row_weights, limb));
    for (int axis = 1; axis <= array->cut; axis++) {
        size_t slice = padded_stride(array, axis) / 4;
        size_t length = axis == array->cut ? array->tile_length : array->length[axis];
        for (size_t limb = slice; limb < slice * length; limb++)
            set_weight(&weights, limb,
                       multiply(get_weight(&weights, limb - slice), squares[axis][0]));
    }
    array->weights = &weights;
    return of_slices(array, array->rank - 1, bytes);
}

struct fingerprint fingerprint_of_array(const void *values, size_t width, int rank,
                                        const int64_t *lengths)
{
    pthread_once(&prepared, prepare);
    struct array array;
    array.rank = rank > 0 ? rank : 1;
    array.stride[0] = 1;
    for (int axis = 0; axis < array.rank; axis++) {
        array.length[axis] = (rank ? (size_t)lengths[rank - 1 - axis] : 1) * (axis ? 1 : width);
        array.stride[axis + 1] = array.stride[axis] * array.length[axis];
    }
    array.word = width % 4 == 0 ? 4 : 2 - width % 2;
    array.cut = 0;
    array.padded = NULL;
    size_t row = array.length[0], size = array.stride[array.rank];
    if (row <= TILE_BYTES / 2 && size / TILE_BYTES >= MIN_SHARED_TILES)
        return of_short_rows(&array, values);

    array.tile_length = TILE_BYTES;
    array.tile_factor = scale(1, 0, TILE_BYTES);
    array.weights = &row_weights;
    return of_slices(&array, array.rank - 1, values);
}

struct fingerprint fingerprint_moved(struct fingerprint print, size_t width, int rank,
                                     const int64_t *distance)
{
    pthread_once(&prepared, prepare);
    print.weighted = reduce(print.weighted);
    for (int axis = 0; axis < rank; axis++) {
        int64_t steps = distance[rank - 1 - axis];
        uint64_t exponent = (steps < 0 ? -(uint64_t)steps : (uint64_t)steps) * (axis ? 1 : width);
        if (steps < 0)
            exponent = PRIME - 1 - exponent % (PRIME - 1);
        print.weighted = scale(print.weighted, axis, exponent);
    }
    return print;
}
