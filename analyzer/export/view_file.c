/* HDF5 cannot leave a dataset out of a copy, nor give back the space of a deleted one, so the new
 * file is built link by link. */
#include "base/abrupt.h"
#include "export/rebuild.h"
#include "export/views.h"
#include "formats/hdf5/values.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

typedef struct {
    Rebuild rebuild;
    const ViewPlan *plan;
    const char *folder; /* of the new file */
    GHashTable *views;  /* by token */
    GPtrArray *paths;   /* of the objects, as they were made */
    GQueue groups;      /* paths of those whose links are yet to be made */
    const char *group;
    GError **error;
} Writer;

/* HDF5 reads these names as printf formats. */
static char *escape_percent(const char *name)
{
    GString *text = g_string_new(name);
    g_string_replace(text, "%", "%%", 0);
    return g_string_free(text, FALSE);
}

static bool add_mapping(const Writer *writer, hid_t creation, hid_t space, const CopyPiece *piece)
{
    const Dataset *source = piece->source;
    g_autofree char *way = source->file == writer->plan->file
                               ? g_strdup(".")
                               : path_from(writer->folder, source->file->path);
    g_autofree char *file_name = escape_percent(way);
    g_autofree char *dataset_name = escape_percent(source->name);
    g_auto(Handle) from = H5Screate_simple(source->rank, (const hsize_t *)source->shape, NULL);
    Box from_box, to_box;
    region_bounds(piece->from, &from_box);
    region_bounds(piece->to, &to_box);
    return library_select(from, &from_box) && library_select(space, &to_box) &&
           H5Pset_virtual(creation, space, file_name, dataset_name, from) >= 0;
}

/* HDF5 does not convert between ASCII and UTF-8, though the bytes are the same. */
static void take_character_set(hid_t type, const Dataset *source)
{
    if (H5Tget_class(type) != H5T_STRING)
        return;
    g_auto(Handle) file = library_open_file(source->file->path, NULL);
    g_auto(Handle) dataset = H5Dopen2(file, source->name, H5P_DEFAULT);
    g_auto(Handle) source_type = H5Dget_type(dataset);
    H5Tset_cset(type, H5Tget_cset(source_type));
}

static void take_fill_value(hid_t creation, hid_t old_creation, hid_t type)
{
    H5D_fill_value_t fill = H5D_FILL_VALUE_UNDEFINED;
    H5Pfill_value_defined(old_creation, &fill);
    if (fill != H5D_FILL_VALUE_USER_DEFINED || type_contains(type, type_is_variable))
        return;
    void *value = g_malloc0(H5Tget_size(type));
    if (H5Pget_fill_value(old_creation, type, value) >= 0)
        H5Pset_fill_value(creation, type, value);
    g_free(value);
}

static bool create_view(const Writer *writer, const View *view, hid_t old, const char *path,
                        hid_t links)
{
    g_auto(Handle) stored = H5Dget_type(old);
    g_auto(Handle) type = H5Tcopy(stored);
    take_character_set(type, g_array_index(view->pieces, CopyPiece, 0).source);
    g_auto(Handle) space = H5Dget_space(old);
    g_auto(Handle) old_creation = H5Dget_create_plist(old);
    g_auto(Handle) creation = H5Pcreate(H5P_DATASET_CREATE);
    unsigned order = 0;
    H5Pget_attr_creation_order(old_creation, &order);
    H5Pset_attr_creation_order(creation, order);
    H5Pset_obj_track_times(creation, false);
    take_fill_value(creation, old_creation, type);

    FOR_EACH_VALUE (CopyPiece, piece, view->pieces)
        if (!add_mapping(writer, creation, space, piece))
            return false;
    g_auto(Handle) dataset =
        H5Dcreate2(writer->rebuild.new_file, path, type, space, links, creation, H5P_DEFAULT);
    return dataset >= 0;
}

/* A group's own list would bring along the old file's addresses. */
static void take_creation_order(hid_t creation, hid_t old_group)
{
    g_auto(Handle) old = H5Gget_create_plist(old_group);
    unsigned links = 0, attributes = 0;
    H5Pget_link_creation_order(old, &links);
    H5Pget_attr_creation_order(old, &attributes);
    H5Pset_link_creation_order(creation, links);
    H5Pset_attr_creation_order(creation, attributes);
    H5Pset_obj_track_times(creation, false);
}

static void remember(Writer *writer, hid_t old, const char *path)
{
    char *kept = g_strdup(path);
    g_ptr_array_add(writer->paths, kept);
    g_hash_table_insert(writer->rebuild.paths, GSIZE_TO_POINTER(library_token(old)), kept);
    if (H5Iget_type(old) == H5I_GROUP)
        g_queue_push_tail(&writer->groups, kept);
}

static bool create_object(Writer *writer, const char *path, hid_t links)
{
    hid_t old_file = writer->rebuild.old_file, new_file = writer->rebuild.new_file;
    g_auto(Handle) old = H5Oopen(old_file, path, H5P_DEFAULT);
    void *token = GSIZE_TO_POINTER(library_token(old));
    const char *known = g_hash_table_lookup(writer->rebuild.paths, token);
    if (known)
        return H5Lcreate_hard(new_file, known, new_file, path, links, H5P_DEFAULT) >= 0;
    remember(writer, old, path);

    const View *view = g_hash_table_lookup(writer->views, token);
    if (view)
        return create_view(writer, view, old, path, links);
    if (H5Iget_type(old) == H5I_GROUP) {
        g_auto(Handle) creation = H5Pcreate(H5P_GROUP_CREATE);
        take_creation_order(creation, old);
        g_auto(Handle) group = H5Gcreate2(new_file, path, links, creation, H5P_DEFAULT);
        return group >= 0;
    }
    g_auto(Handle) copying = H5Pcreate(H5P_OBJECT_COPY);
    H5Pset_copy_object(copying, H5O_COPY_WITHOUT_ATTR_FLAG | H5O_COPY_MERGE_COMMITTED_DTYPE_FLAG);
    return H5Ocopy(old_file, path, new_file, path, copying, links) >= 0;
}

static bool create_symbolic_link(const Writer *writer, const char *path, const H5L_info2_t *info,
                                 hid_t links)
{
    hid_t new_file = writer->rebuild.new_file;
    g_autofree char *value = g_malloc0(info->u.val_size + 1);
    if (H5Lget_val(writer->rebuild.old_file, path, value, info->u.val_size, H5P_DEFAULT) < 0)
        return false;
    if (info->type == H5L_TYPE_SOFT)
        return H5Lcreate_soft(value, new_file, path, links, H5P_DEFAULT) >= 0;

    const char *file, *object;
    if (H5Lunpack_elink_val(value, info->u.val_size, NULL, &file, &object) < 0)
        return false;
    g_autofree char *old_folder = g_path_get_dirname(writer->plan->file->path);
    g_autofree char *beside = g_canonicalize_filename(file, old_folder);
    g_autofree char *way = path_from(writer->folder, beside);
    bool moves = !g_path_is_absolute(file) && strcmp(old_folder, writer->folder) != 0 &&
                 g_file_test(beside, G_FILE_TEST_EXISTS);
    return H5Lcreate_external(moves ? way : file, object, new_file, path, links, H5P_DEFAULT) >= 0;
}

static herr_t visit_link(hid_t group, const char *name, const H5L_info2_t *info, void *context)
{
    (void)group;
    Writer *writer = context;
    g_autofree char *path = g_strconcat(writer->group, writer->group[1] ? "/" : "", name, NULL);
    g_auto(Handle) links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_char_encoding(links, info->cset);
    if (info->type == H5L_TYPE_HARD ? create_object(writer, path, links)
                                    : create_symbolic_link(writer, path, info, links))
        return H5_ITER_CONT;
    library_fail(writer->error, "cannot rebuild %s of %s", path, writer->plan->file->path);
    return H5_ITER_STOP;
}

/* netCDF numbers its variables and dimensions by the order in which they were made. */
static bool create_links(Writer *writer)
{
    while ((writer->group = g_queue_pop_head(&writer->groups))) {
        g_auto(Handle) group = H5Gopen2(writer->rebuild.old_file, writer->group, H5P_DEFAULT);
        g_auto(Handle) creation = H5Gget_create_plist(group);
        unsigned order = 0;
        H5Pget_link_creation_order(creation, &order);
        H5_index_t index = order & H5P_CRT_ORDER_TRACKED ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME;
        herr_t status = H5Literate2(group, index, H5_ITER_INC, NULL, visit_link, writer);
        if (status < 0)
            library_fail(writer->error, "cannot list %s of %s", writer->group,
                         writer->plan->file->path);
        if (status != 0)
            return false;
    }
    return true;
}

static bool copy_user_block(const char *from, const char *to, size_t size)
{
    g_autofree char *block = g_malloc(size);
    int source = open(from, O_RDONLY | O_CLOEXEC), target = open(to, O_WRONLY | O_CLOEXEC);
    bool copied =
        read(source, block, size) == (ssize_t)size && write(target, block, size) == (ssize_t)size;
    close(source);
    return close(target) == 0 && copied;
}

static bool build(Writer *writer, const char *temporary)
{
    g_auto(Handle) root = H5Gopen2(writer->rebuild.old_file, "/", H5P_DEFAULT);
    g_auto(Handle) old_creation = H5Fget_create_plist(writer->rebuild.old_file);
    g_auto(Handle) creation = H5Pcreate(H5P_FILE_CREATE);
    g_auto(Handle) access = H5Pcreate(H5P_FILE_ACCESS);
    hsize_t user_block = 0;
    H5Pget_userblock(old_creation, &user_block);
    H5Pset_userblock(creation, user_block);
    take_creation_order(creation, root);
    H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_LATEST); /* for large attributes */
    g_auto(Handle) file = H5Fcreate(temporary, H5F_ACC_TRUNC, creation, access);
    if (file < 0)
        return library_fail(writer->error, "cannot create %s", temporary);
    writer->rebuild.new_file = file;

    remember(writer, root, "/");
    if (!create_links(writer))
        return false;
    FOR_EACH (const char, path, writer->paths)
        if (!rebuild_contents(&writer->rebuild, path))
            return library_fail(writer->error,
                                "cannot copy the attributes or references of %s in %s", path,
                                writer->plan->file->path);
    if (H5Fflush(file, H5F_SCOPE_LOCAL) < 0 ||
        !copy_user_block(writer->plan->file->path, temporary, user_block))
        return library_fail(writer->error, "cannot write %s", temporary);
    return true;
}

static bool reads_the_same(hid_t old_file, hid_t new_file, const char *path, const View *view)
{
    int64_t element_bytes = view ? dataset_bytes(view->dataset, 1) : 0;
    g_autoptr(Values) old = hdf5_values_open(old_file, path, 0, element_bytes);
    g_autoptr(Values) new = hdf5_values_open(new_file, path, 0, element_bytes);
    if (!old || !new || !box_same_shape(&old->extent, &new->extent))
        return false;
    BoxWalk walk;
    for (values_walk(old, &old->extent, &walk); box_walk_next(&walk);) {
        const uint8_t *expected = values_read(old, &walk.piece, NULL);
        const uint8_t *found = values_read(new, &walk.piece, NULL);
        if (!expected || !found ||
            memcmp(expected, found, (size_t)box_size(&walk.piece) * old->width) != 0)
            return false;
    }
    return true;
}

/* Datasets that were virtual before are read too: their sources may not be found from here. */
static bool read_back(const Writer *writer, const char *temporary)
{
    /* HDF5 keeps all the sources of a virtual dataset open. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});

    g_auto(Handle) file = library_open_file(temporary, writer->error);
    FOR_EACH (const char, path, file < 0 ? NULL : writer->paths) {
        g_auto(Handle) old = H5Oopen(writer->rebuild.old_file, path, H5P_DEFAULT);
        if (H5Iget_type(old) != H5I_DATASET)
            continue;
        g_auto(Handle) creation = H5Dget_create_plist(old);
        const View *view = g_hash_table_lookup(writer->views, GSIZE_TO_POINTER(library_token(old)));
        if ((view || H5Pget_layout(creation) == H5D_VIRTUAL) &&
            !reads_the_same(writer->rebuild.old_file, file, path, view)) {
            g_set_error(writer->error, DAYU_ERROR, 0,
                        "cannot virtualize %s: %s does not read back equal, so a source has "
                        "changed or cannot be read from the new file's folder",
                        writer->plan->file->path, path);
            return false;
        }
    }
    return file >= 0;
}

static bool write_and_check(const ViewPlan *plan, const char *temporary, GError **error)
{
    g_auto(Handle) old_file = library_open_file(plan->file->path, error);
    if (old_file < 0)
        return false;
    g_autofree char *named_folder = g_path_get_dirname(temporary);
    g_autofree char *folder = realpath(named_folder, NULL);
    g_autoptr(GHashTable) by_token = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) views = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    FOR_EACH (View, view, plan->views) {
        g_auto(Handle) dataset = H5Dopen2(old_file, view->dataset->name, H5P_DEFAULT);
        if (dataset < 0)
            return library_fail(error, "cannot open %s in %s", view->dataset->name,
                                plan->file->path);
        g_hash_table_insert(views, GSIZE_TO_POINTER(library_token(dataset)), view);
    }
    Writer writer = {.rebuild = {.old_file = old_file, .paths = by_token},
                     .plan = plan,
                     .folder = folder,
                     .views = views,
                     .paths = paths,
                     .error = error};
    bool good = build(&writer, temporary) && read_back(&writer, temporary);
    g_queue_clear(&writer.groups);
    return good;
}

bool views_write_file(const ViewPlan *plan, const char *output, GError **error)
{
    GStatBuf status;
    if (g_lstat(output, &status) == 0) {
        g_set_error(error, DAYU_ERROR, 0, "%s exists. Give --output a new name", output);
        return false;
    }
    g_autofree char *temporary = g_strconcat(output, ".XXXXXX.tmp", NULL);
    int descriptor = abrupt_create(temporary, 0666);
    if (descriptor < 0) {
        g_set_error(error, DAYU_ERROR, 0, "cannot write %s: %s", output, g_strerror(errno));
        return false;
    }
    close(descriptor);
    bool good = write_and_check(plan, temporary, error);
    if (good && rename(temporary, output) != 0) {
        g_set_error(error, DAYU_ERROR, 0, "cannot write %s: %s", output, g_strerror(errno));
        good = false;
    }
    if (!good)
        unlink(temporary);
    abrupt_forget(temporary);
    return good;
}
