#include "conversion.h"

#include <endian.h>
#include <string.h>

#define NAME "dayu"

struct pair {
    uint8_t from_size, to_size;
    bool is_signed, to_float;
};

struct conversion conversion_of(const struct hdf5_type *stored)
{
    bool is_slow = stored->class == H5T_INTEGER && stored->big_endian && stored->size <= 4;
    return (struct conversion){.stored_size =
                                   is_slow && BYTE_ORDER == LITTLE_ENDIAN ? stored->size : 0};
}

bool conversion_is_due(struct conversion *conversion, const struct hdf5_type *memory)
{
    if (memory->size <= conversion->stored_size || memory->size > 8 || memory->big_endian ||
        (memory->size == conversion->tried_size && memory->class == conversion->tried_class))
        return false;
    conversion->tried_size = (uint8_t)memory->size;
    conversion->tried_class = (int8_t)memory->class;
    return true;
}

static inline int64_t load(const unsigned char *at, struct pair pair)
{
    uint32_t bits = pair.from_size == 1   ? at[0]
                    : pair.from_size == 2 ? (uint32_t)at[0] << 8 | at[1]
                                          : be32toh(*(uint32_t *)memcpy(&(uint32_t){0}, at, 4));
    int64_t sign = pair.is_signed ? INT64_C(1) << (8 * pair.from_size - 1) : 0;
    return (bits ^ sign) - sign;
}

static inline void store(unsigned char *at, int64_t value, struct pair pair)
{
    if (pair.to_size == 8)
        pair.to_float ? memcpy(at, &(double){(double)value}, 8) : memcpy(at, &value, 8);
    else if (pair.to_size == 4)
        pair.to_float ? memcpy(at, &(float){(float)value}, 4) : memcpy(at, &value, 4);
    else
        memcpy(at, &value, 2);
}

static struct pair pair_of(const struct hdf5 *hdf5, hid_t from, hid_t to)
{
    struct hdf5_type source = hdf5_type(hdf5, from), target = hdf5_type(hdf5, to);
    return (struct pair){source.size, target.size, !source.is_unsigned, target.class == H5T_FLOAT};
}

/* The values grow in place, so the last goes first. */
static herr_t convert(hid_t from, hid_t to, H5T_cdata_t *state, size_t count, size_t stride,
                      size_t background_stride, void *buffer, void *background, hid_t transfer_list)
{
    (void)background_stride, (void)background, (void)transfer_list;
    struct pair pair;
    if (state->command == H5T_CONV_INIT) {
        pair = pair_of(hdf5_bind(__builtin_return_address(0)), from, to);
        memcpy(&state->priv, &pair, sizeof pair);
        state->need_bkg = H5T_BKG_NO;
    } else if (state->command == H5T_CONV_CONV) {
        memcpy(&pair, &state->priv, sizeof pair);
        unsigned char *bytes = buffer;
        size_t from_stride = stride ? stride : pair.from_size;
        size_t to_stride = stride ? stride : pair.to_size;
        while (count--)
            store(bytes + count * to_stride, load(bytes + count * from_stride, pair), pair);
    }
    return 0;
}

/* Whether the type is one of C's, but for its byte order. */
static bool is_plain(const struct hdf5 *hdf5, hid_t type)
{
    hid_t copy = hdf5->H5Tcopy(type);
    hid_t native = hdf5->H5Tget_native_type(type, H5T_DIR_ASCEND);
    bool equal = hdf5->H5Tset_order(copy, H5T_ORDER_LE) >= 0 && hdf5->H5Tequal(copy, native) > 0;
    hdf5->H5Tclose(native);
    hdf5->H5Tclose(copy);
    return equal;
}

bool conversion_register(const struct hdf5 *hdf5, hid_t stored, hid_t memory)
{
    struct hdf5_type source = hdf5_type(hdf5, stored), target = hdf5_type(hdf5, memory);
    bool exact = target.class == H5T_FLOAT
                     ? target.size >= sizeof(float)
                     : target.class == H5T_INTEGER && (source.is_unsigned || !target.is_unsigned);
    if (!exact || !is_plain(hdf5, stored) || !is_plain(hdf5, memory))
        return false;

    /* A hard conversion is this one, or one that the program registered. */
    H5T_cdata_t *state;
    if (hdf5->H5Tcompiler_conv(stored, memory) > 0)
        return hdf5->H5Tfind(stored, memory, &state) == convert;
    return hdf5->H5Tregister(H5T_PERS_HARD, NAME, stored, memory, convert) >= 0;
}
