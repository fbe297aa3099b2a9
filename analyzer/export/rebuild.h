/* Rebuilds an HDF5 file in another, object by object. */
#ifndef DAYU_EXPORT_REBUILD_H
#define DAYU_EXPORT_REBUILD_H

#include "formats/hdf5/library.h"

typedef struct {
    hid_t old_file, new_file;
    GHashTable *paths; /* of the rebuilt objects, the same in both files, by the old token */
} Rebuild;

/* Gives the new object at `path` the old one's attributes and, if it is a dataset of references,
 * its values. References come to point into the new file, so all objects must be there. */
bool rebuild_contents(const Rebuild *rebuild, const char *path);

#endif
