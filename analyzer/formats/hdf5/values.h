#ifndef DAYU_FORMATS_HDF5_VALUES_H
#define DAYU_FORMATS_HDF5_VALUES_H

#include "formats/hdf5/library.h"
#include "formats/values.h"

/* NULL if it cannot be opened, holds references, or has another `token`, unless that is 0.
 * `element_bytes` is an element's mean size with its variable-length parts. */
Values *hdf5_values_open(hid_t file, const char *name, int64_t token, int64_t element_bytes);

#endif
