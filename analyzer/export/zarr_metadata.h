/* What Zarr v2 and xarray need to know of an HDF5 object. */
#ifndef DAYU_EXPORT_ZARR_METADATA_H
#define DAYU_EXPORT_ZARR_METADATA_H

#include "formats/hdf5/library.h"

#include <jansson.h>

/* The text of .zattrs, to free. A dataset gets its dimensions' names. */
char *zarr_attributes(hid_t object);

/* For each axis, the path of its dimension scale to free, or NULL. */
void dimension_scales(hid_t dataset, int rank, char **paths);

/* Whether it is how netCDF stores a dimension that has no variable. */
bool is_bare_dimension(hid_t dataset);

/* NULL if Zarr has no such type. */
json_t *zarr_type(hid_t type);

/* The codecs that undo a block's filters; NULL if Zarr lacks one. */
json_t *zarr_filters(const char *filters, size_t element_size);

/* Readers take it for the mark of missing values, so without netCDF's _FillValue it is null unless
 * there are `gaps` to fill. It is JSON text, to free, since Jansson has no unsigned numbers. */
char *zarr_fill_value(hid_t dataset, bool gaps);

#endif
