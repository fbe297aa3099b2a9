#include "ingest/coordinates.h"

#include <string.h>

/* CF's auxiliary coordinates and cell bounds are no dimension scales, so only their names tell. */
static bool is_named_like_a_coordinate(const char *path)
{
    static const char *const names[] = {"lat",     "lon",  "latitude", "longitude", "nav_lat",
                                        "nav_lon", "xlat", "xlong",    NULL};
    g_autofree char *name = g_ascii_strdown(last_component(path), -1);
    return g_strv_contains(names, name) || g_str_has_suffix(name, "_bnds") ||
           g_str_has_suffix(name, "_bounds");
}

/* PyTables, and so pandas, keeps a table's indexes in hidden groups, which only queries read. */
static bool is_table_index(const Dataset *dataset)
{
    return strstr(dataset->name, "/_i_") != NULL;
}

bool is_coordinate(const Dataset *dataset, bool is_scale, bool has_scales)
{
    return is_scale || is_table_index(dataset) ||
           (has_scales && dataset->rank <= 2 && is_named_like_a_coordinate(dataset->name));
}
