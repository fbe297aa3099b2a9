/* Whether a file's attributes say anything that another's do not. */
#ifndef DAYU_FORMATS_HDF5_INHERITED_H
#define DAYU_FORMATS_HDF5_INHERITED_H

#include <stdbool.h>

/* By their paths; see attributes_are_inherited(). */
bool hdf5_inherits_attributes(const char *copy, const char *source);

#endif
