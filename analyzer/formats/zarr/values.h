#ifndef DAYU_FORMATS_ZARR_VALUES_H
#define DAYU_FORMATS_ZARR_VALUES_H

#include "formats/values.h"

/* Of the array in `folder`, of Zarr's version 2 or 3. */
Values *zarr_values_open(const char *folder, GError **error);

#endif
