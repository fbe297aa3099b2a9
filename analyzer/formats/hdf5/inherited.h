/* Whether a file's attributes say anything that another's do not. */
#ifndef DAYU_FORMATS_HDF5_INHERITED_H
#define DAYU_FORMATS_HDF5_INHERITED_H

#include "model/workflow.h"

/* True if both files are as the run left them, and each attribute of `copy` is equal on the object
 * of the same name in `source`. Libraries' bookkeeping and tools' history lines do not count. */
bool attributes_are_inherited(const File *copy, const File *source);

#endif
