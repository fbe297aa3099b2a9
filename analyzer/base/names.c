#include "base/names.h"

#include <string.h>

const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *name_pattern(const char *name)
{
    const char *extension = strrchr(name, '.');
    if (!extension || !g_ascii_isalpha(extension[1]) || strlen(extension) > strlen(".hdf5"))
        extension = name + strlen(name);
    GString *pattern = g_string_new(NULL);
    for (const char *next = name; next < extension; next++) {
        if (!g_ascii_isdigit(*next))
            g_string_append_c(pattern, *next);
        else if (next == name || !g_ascii_isdigit(next[-1]))
            g_string_append_c(pattern, '*');
    }
    return g_string_free(g_string_append(pattern, extension), FALSE);
}

char *netcdf_variable_path(const char *dataset)
{
    GString *path = g_string_new(dataset);
    g_string_replace(path, "_nc4_non_coord_", "", 1);
    return g_string_free(path, FALSE);
}

int names_compare(const void *first, const void *second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}
