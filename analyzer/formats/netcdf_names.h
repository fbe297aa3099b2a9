/* netCDF-4 stores a variable under another name if a dimension has its own. */
#ifndef DAYU_FORMATS_NETCDF_NAMES_H
#define DAYU_FORMATS_NETCDF_NAMES_H

#include <glib.h>

/* The path by which netCDF knows a dataset. Free it. */
static inline char *netcdf_variable_path(const char *dataset)
{
    GString *path = g_string_new(dataset);
    g_string_replace(path, "_nc4_non_coord_", "", 1);
    return g_string_free(path, FALSE);
}

#endif
