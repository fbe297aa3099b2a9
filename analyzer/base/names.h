/* Parts and patterns of the names of files and datasets. */
#ifndef DAYU_BASE_NAMES_H
#define DAYU_BASE_NAMES_H

#include "base/base.h"

/* It points into `path`. */
const char *last_component(const char *path);

/* What names that differ only in their numbers share: "out/step_*.h5". The digits of an extension
 * are no number. The caller frees it. */
char *name_pattern(const char *name);

/* A family as users are shown it, with a star only for numbers that differ: "run2/step_*.h5".
 * Makes `*shown`, which is NULL at first, cover one more name of the same pattern. */
void name_cover(char **shown, const char *name);

/* netCDF-4 stores a variable under another name if a dimension has its own. Gives the path by which
 * netCDF knows a dataset. The caller frees it. */
char *netcdf_variable_path(const char *dataset);

/* For sorting an array of strings. */
int names_compare(const void *first, const void *second);

#endif
