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

void name_cover(char **shown, const char *name)
{
    static const char number[] = "0123456789*";
    GString *wider = g_string_new(NULL);
    for (const char *old = *shown ? *shown : name; *old && *name;) {
        size_t in_old = MAX(1, strspn(old, number)), in_name = MAX(1, strspn(name, number));
        bool same = in_old == in_name && memcmp(old, name, in_old) == 0;
        g_string_append_len(wider, same ? old : "*", same ? (gssize)in_old : 1);
        old += in_old;
        name += in_name;
    }
    g_free(*shown);
    *shown = g_string_free(wider, FALSE);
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
