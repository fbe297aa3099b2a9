#ifndef DAYU_FORMATS_ZARR_INHERITED_H
#define DAYU_FORMATS_ZARR_INHERITED_H

#include <stdbool.h>

/* Whether each attribute in the store `copy` is equal on the node of the same name in `source`.
 * That need be no store: then `copy` must have none. */
bool zarr_inherits_attributes(const char *copy, const char *source);

#endif
