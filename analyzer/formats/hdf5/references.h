/* What the names in an HDF5 file lead to, by links and by virtual datasets. */
#ifndef DAYU_FORMATS_HDF5_REFERENCES_H
#define DAYU_FORMATS_HDF5_REFERENCES_H

#include "base/base.h"

/* Looks where HDF5 does: at the name itself, beside the view, and in the current folder. Returns
 * the resolved path, or NULL. */
char *references_find_file(const char *name, const char *view_path);

/* Returns the pattern with %b as `number`, and notes whether it has one. */
char *references_expand(const char *pattern, int64_t number, bool *numbered);

typedef struct {
    bool (*wants)(const char *name, void *context);
    void (*holds)(int64_t token, void *context);
    void (*refers)(const char *path, const char *object, void *context);
    void *context;
} ReferenceSink;

/* Tells of each wanted name which object of the file it is, and which objects it refers to, in
 * files that exist. A file that is not HDF5 has no names. */
void references_list(const char *path, const ReferenceSink *sink);

#endif
