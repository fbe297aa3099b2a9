/* HDF5 refuses to start if the connector that the environment names does not load. Where nothing
 * can be traced, the plugin therefore answers with the native connector under its own name. */
#ifndef DAYU_HDF5_INERT_H
#define DAYU_HDF5_INERT_H

#include <hdf5.h>

/* For the copy of HDF5 whose code holds `address`. Calls none of its functions, and knows no more
 * of its class than the first three members. NULL if no native class is found. */
const H5VL_class_t *hdf5_inert_class(const void *address, const char *name, int value);

#endif
