#include "formats/hdf5/inherited.h"

#include "formats/formats.h"
#include "formats/hdf5/library.h"

#include <string.h>

#define MAX_ATTRIBUTE_BYTES (1 << 20)

typedef struct {
    hid_t source;
    const char *object;
} Comparison;

/* Strings come with their ends, one after another. NULL for what cannot be compared. */
static GBytes *read_attribute(hid_t attribute, hid_t type)
{
    g_auto(Handle) space = H5Aget_space(attribute);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    bool strings = H5Tis_variable_str(type) > 0;
    size_t size = H5Tget_size(type);
    if (count < 0 || size == 0 || (size_t)count > MAX_ATTRIBUTE_BYTES / size ||
        type_contains(type, type_is_reference) ||
        (!strings && type_contains(type, type_is_variable)))
        return NULL;
    g_autofree void *values = g_malloc0((size_t)count * size + 1);
    if (H5Aread(attribute, type, values) < 0)
        return NULL;
    if (!strings)
        return g_bytes_new(values, (size_t)count * size);

    GString *text = g_string_new(NULL);
    for (hssize_t index = 0; index < count; index++) {
        const char *string = ((char **)values)[index];
        g_string_append_c(g_string_append(text, string ? string : ""), '\0');
    }
    H5Treclaim(type, space, H5P_DEFAULT, values);
    return g_string_free_to_bytes(text);
}

/* These callbacks return 1, and so end the walk, at the first difference. */
static herr_t compare_attribute(hid_t object, const char *name, const H5A_info_t *info,
                                void *context)
{
    (void)info;
    const Comparison *comparison = context;
    if (!attribute_has_meaning(name))
        return 0;
    g_auto(Handle) here = H5Aopen(object, name, H5P_DEFAULT);
    g_auto(Handle) there =
        H5Aopen_by_name(comparison->source, comparison->object, name, H5P_DEFAULT, H5P_DEFAULT);
    if (here < 0 || there < 0)
        return 1;
    g_auto(Handle) type = H5Aget_type(here);
    g_auto(Handle) other_type = H5Aget_type(there);
    if (H5Tequal(type, other_type) <= 0)
        return 1;
    g_autoptr(GBytes) values = read_attribute(here, type);
    g_autoptr(GBytes) others = read_attribute(there, other_type);
    return !values || !others || !g_bytes_equal(values, others);
}

static herr_t compare_object(hid_t file, const char *name, const H5O_info2_t *info, void *context)
{
    (void)info;
    Comparison *comparison = context;
    comparison->object = name;
    return H5Aiterate_by_name(file, name, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, compare_attribute,
                              comparison, H5P_DEFAULT) != 0;
}

bool hdf5_inherits_attributes(const char *copy, const char *source)
{
    g_auto(Handle) here = library_open_file(copy, NULL);
    g_auto(Handle) there = library_open_file(source, NULL);
    return here > 0 && there > 0 &&
           H5Ovisit3(here, H5_INDEX_NAME, H5_ITER_NATIVE, compare_object,
                     &(Comparison){there, NULL}, H5O_INFO_BASIC) == 0;
}
