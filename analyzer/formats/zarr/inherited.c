#include "formats/zarr/inherited.h"

#include "formats/formats.h"
#include "formats/zarr/metadata.h"

static json_t *read_document(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? zarr_parse(text) : NULL;
}

/* NULL if the node has none. */
static json_t *read_attributes(const char *folder)
{
    json_auto_t *version_3 = read_document(folder, "zarr.json");
    return version_3 ? json_incref(json_object_get(version_3, "attributes"))
                     : read_document(folder, ".zattrs");
}

static bool is_array(const char *folder)
{
    json_auto_t *version_3 = read_document(folder, "zarr.json");
    json_auto_t *version_2 = read_document(folder, ".zarray");
    return version_2 || zarr_kind("zarr.json", version_3) == ZARR_ARRAY;
}

/* xarray keeps the names of the axes and the fill value among the attributes. */
static bool has_meaning(const char *name)
{
    return attribute_has_meaning(name) && !g_str_equal(name, "_ARRAY_DIMENSIONS") &&
           !g_str_equal(name, "_FillValue");
}

static bool node_inherits(const char *copy, const char *source)
{
    json_auto_t *here = read_attributes(copy);
    json_auto_t *there = read_attributes(source);
    const char *name;
    json_t *value;
    json_object_foreach(here, name,
                        value) if (has_meaning(name) &&
                                   !json_equal(value, json_object_get(there, name))) return false;
    return true;
}

bool zarr_inherits_attributes(const char *copy, const char *source)
{
    if (!node_inherits(copy, source))
        return false;
    g_autoptr(GDir) members = is_array(copy) ? NULL : g_dir_open(copy, 0, NULL);
    for (const char *name; members && (name = g_dir_read_name(members));) {
        g_autofree char *here = g_build_filename(copy, name, NULL);
        g_autofree char *there = g_build_filename(source, name, NULL);
        /* A link may lead in a circle, and what lies behind one is not the copy's. */
        if (!g_file_test(here, G_FILE_TEST_IS_SYMLINK) && !zarr_inherits_attributes(here, there))
            return false;
    }
    return true;
}
