#include "formats/hdf5/references.h"

#include "formats/hdf5/library.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *path;
    const ReferenceSink *sink;
} Walk;

char *references_find_file(const char *name, const char *view_path)
{
    if (strcmp(name, ".") == 0)
        return g_strdup(view_path);
    g_autofree char *folder = g_path_get_dirname(view_path);
    g_autofree char *tail = g_path_is_absolute(name) ? g_path_get_basename(name) : g_strdup(name);
    g_autofree char *beside = g_build_filename(folder, tail, NULL);
    const char *places[] = {g_path_is_absolute(name) ? name : beside, beside, tail};
    char resolved[PATH_MAX];
    for (size_t index = 0; index < G_N_ELEMENTS(places); index++)
        if (realpath(places[index], resolved))
            return g_strdup(resolved);
    return NULL;
}

char *references_expand(const char *pattern, int64_t number, bool *numbered)
{
    GString *text = g_string_new("");
    for (const char *at = pattern; *at; at++) {
        if (at[0] == '%' && at[1] == 'b') {
            g_string_append_printf(text, "%" G_GINT64_FORMAT, number);
            *numbered = true;
            at++;
            continue;
        }
        g_string_append_c(text, *at);
        if (at[0] == '%' && at[1] == '%')
            at++;
    }
    return g_string_free(text, FALSE);
}

static bool refer(const Walk *walk, const char *file_name, const char *object)
{
    g_autofree char *path = references_find_file(file_name, walk->path);
    g_autofree char *absolute = g_canonicalize_filename(object, "/");
    if (path)
        walk->sink->refers(path, absolute, walk->sink->context);
    return path != NULL;
}

static void list_mapping(const Walk *walk, hid_t creation, size_t index)
{
    char file_pattern[PATH_MAX] = "", dataset_pattern[PATH_MAX] = "";
    H5Pget_virtual_filename(creation, index, file_pattern, sizeof file_pattern);
    H5Pget_virtual_dsetname(creation, index, dataset_pattern, sizeof dataset_pattern);
    for (int64_t number = 0;; number++) {
        bool numbered_files = false, numbered_datasets = false;
        g_autofree char *file_name = references_expand(file_pattern, number, &numbered_files);
        g_autofree char *object = references_expand(dataset_pattern, number, &numbered_datasets);
        /* Where the numbers end within one file is not known, so all of it counts. */
        bool whole = numbered_datasets && !numbered_files;
        if (!refer(walk, file_name, whole ? "/" : object) || !numbered_files)
            return;
    }
}

static void list_object(const Walk *walk, hid_t group, const char *name)
{
    g_auto(Handle) object = H5Oopen(group, name, H5P_DEFAULT);
    if (object < 0 || H5Iget_type(object) != H5I_DATASET)
        return;
    walk->sink->holds(library_token(object), walk->sink->context);
    g_auto(Handle) creation = H5Dget_create_plist(object);
    for (int index = 0; index < H5Pget_external_count(creation); index++) {
        char raw_file[PATH_MAX] = "";
        H5Pget_external(creation, (unsigned)index, sizeof raw_file - 1, raw_file, NULL, NULL);
        refer(walk, raw_file, "/");
    }
    size_t count;
    if (H5Pget_layout(creation) != H5D_VIRTUAL || H5Pget_virtual_count(creation, &count) < 0)
        return;
    for (size_t index = 0; index < count; index++)
        list_mapping(walk, creation, index);
}

static void list_link(const Walk *walk, hid_t group, const char *name, const H5L_info2_t *link)
{
    g_autofree char *value = g_malloc0(link->u.val_size + 1);
    if (H5Lget_val(group, name, value, link->u.val_size, H5P_DEFAULT) < 0)
        return;
    const char *file_name, *object;
    if (link->type == H5L_TYPE_SOFT) {
        g_autofree char *absolute = g_strconcat("/", name, NULL);
        g_autofree char *parent = g_path_get_dirname(absolute);
        g_autofree char *target = g_canonicalize_filename(value, parent);
        refer(walk, ".", target);
    } else if (H5Lunpack_elink_val(value, link->u.val_size, NULL, &file_name, &object) >= 0) {
        refer(walk, file_name, object);
    }
}

static herr_t visit(hid_t group, const char *name, const H5L_info2_t *link, void *context)
{
    const Walk *walk = context;
    g_autofree char *absolute = g_strconcat("/", name, NULL);
    if (!walk->sink->wants(absolute, walk->sink->context))
        return 0;
    if (link->type == H5L_TYPE_HARD)
        list_object(walk, group, name);
    else if (link->type == H5L_TYPE_SOFT || link->type == H5L_TYPE_EXTERNAL)
        list_link(walk, group, name, link);
    return 0;
}

void references_list(const char *path, const ReferenceSink *sink)
{
    g_auto(Handle) file = library_open_file(path, NULL);
    if (file > 0)
        H5Lvisit2(file, H5_INDEX_NAME, H5_ITER_NATIVE, visit, &(Walk){path, sink});
}
