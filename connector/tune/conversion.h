/* HDF5 turns a big-endian integer into a wider number one bit field at a time. Where every value
 * comes out exact, a plain loop gives the same bytes. */
#ifndef DAYU_TUNE_CONVERSION_H
#define DAYU_TUNE_CONVERSION_H

#include "hdf5/internals.h"

/* What is known of one dataset. */
struct conversion {
    uint8_t stored_size; /* 0: not a big-endian integer */
    uint8_t tried_size;  /* of the last type in memory */
    int8_t tried_class;
};

struct conversion conversion_of(const struct hdf5_type *stored);

/* Whether this type in memory is new, and worth conversion_register. */
bool conversion_is_due(struct conversion *conversion, const struct hdf5_type *memory);

/* Gives HDF5 the loop for this pair of types, if it is exact. Returns whether it has it. */
bool conversion_register(const struct hdf5 *hdf5, hid_t stored, hid_t memory);

#endif
