#include "export/rebuild.h"
#include "region/boxes.h"

#include <string.h>

#define REFERENCES_AT_ONCE 65536

/* NULL if the object was not rebuilt, having no name. */
static const char *path_of(const Rebuild *rebuild, hid_t object)
{
    return g_hash_table_lookup(rebuild->paths, GSIZE_TO_POINTER(library_token(object)));
}

static bool redirect_classic(const Rebuild *rebuild, H5R_type_t kind, void *reference, size_t size)
{
    g_auto(Handle) object = H5Rdereference2(rebuild->old_file, H5P_DEFAULT, kind, reference);
    const char *path = object < 0 ? NULL : path_of(rebuild, object);
    g_auto(Handle) region = path && kind == H5R_DATASET_REGION1
                                ? H5Rget_region(rebuild->old_file, kind, reference)
                                : H5I_INVALID_HID;
    memset(reference, 0, size);
    return !path || H5Rcreate(reference, rebuild->new_file, path, kind, region) >= 0;
}

static bool redirect_revised(const Rebuild *rebuild, H5R_ref_t *reference)
{
    g_auto(Handle) object = H5Ropen_object(reference, H5P_DEFAULT, H5P_DEFAULT);
    H5O_info2_t info, root;
    if (object < 0 || H5Oget_info3(object, &info, H5O_INFO_BASIC) < 0 ||
        H5Oget_info3(rebuild->old_file, &root, H5O_INFO_BASIC) < 0 || info.fileno != root.fileno)
        return true; /* empty, or into another file */
    const char *path = path_of(rebuild, object);
    H5R_type_t kind = H5Rget_type(reference);
    g_auto(Handle) region = H5Ropen_region(reference, H5P_DEFAULT, H5P_DEFAULT);
    char attribute[4096] = "";
    if (kind == H5R_ATTR)
        H5Rget_attr_name(reference, attribute, sizeof attribute);
    H5Rdestroy(reference);
    memset(reference, 0, sizeof *reference);
    if (!path)
        return true;
    if (kind == H5R_ATTR)
        return H5Rcreate_attr(rebuild->new_file, path, attribute, H5P_DEFAULT, reference) >= 0;
    if (region >= 0)
        return H5Rcreate_region(rebuild->new_file, path, region, H5P_DEFAULT, reference) >= 0;
    return H5Rcreate_object(rebuild->new_file, path, H5P_DEFAULT, reference) >= 0;
}

static bool redirect_reference(const Rebuild *rebuild, hid_t type, void *reference)
{
    if (H5Tequal(type, H5T_STD_REF_OBJ) > 0)
        return redirect_classic(rebuild, H5R_OBJECT1, reference, H5Tget_size(type));
    if (H5Tequal(type, H5T_STD_REF_DSETREG) > 0)
        return redirect_classic(rebuild, H5R_DATASET_REGION1, reference, H5Tget_size(type));
    return redirect_revised(rebuild, reference);
}

/* Redirects the references in `count` values that lie `stride` bytes apart. */
static bool redirect(const Rebuild *rebuild, hid_t type, char *values, size_t count, size_t stride)
{
    if (!type_contains(type, type_is_reference))
        return true;
    bool good = true;
    H5T_class_t class = H5Tget_class(type);
    if (class == H5T_COMPOUND) {
        for (int index = 0; good && index < H5Tget_nmembers(type); index++) {
            g_auto(Handle) member = H5Tget_member_type(type, (unsigned)index);
            size_t offset = H5Tget_member_offset(type, (unsigned)index);
            good = redirect(rebuild, member, values + offset, count, stride);
        }
        return good;
    }
    g_auto(Handle) item = class == H5T_REFERENCE ? H5I_INVALID_HID : H5Tget_super(type);
    size_t item_size = item < 0 ? 1 : H5Tget_size(item);
    for (char *value = values; good && count--; value += stride) {
        if (class == H5T_REFERENCE) {
            good = redirect_reference(rebuild, type, value);
        } else if (class == H5T_ARRAY) {
            good = redirect(rebuild, item, value, H5Tget_size(type) / item_size, item_size);
        } else {
            hvl_t sequence;
            memcpy(&sequence, value, sizeof sequence);
            good = redirect(rebuild, item, sequence.p, sequence.len, item_size);
        }
    }
    return good;
}

static bool copy_attribute(const Rebuild *rebuild, hid_t from, hid_t to, const char *name)
{
    g_auto(Handle) old = H5Aopen(from, name, H5P_DEFAULT);
    g_auto(Handle) stored = H5Aget_type(old);
    g_auto(Handle) type = H5Tcopy(stored);
    g_auto(Handle) space = H5Aget_space(old);
    g_auto(Handle) creation = H5Aget_create_plist(old);
    g_auto(Handle) new = H5Acreate2(to, name, type, space, creation, H5P_DEFAULT);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    if (new < 0 || count <= 0)
        return new >= 0;
    size_t size = H5Tget_size(type);
    g_autofree char *values = g_malloc0_n((size_t)count, size);
    if (H5Aread(old, type, values) < 0)
        return false;
    bool good =
        redirect(rebuild, type, values, (size_t)count, size) && H5Awrite(new, type, values) >= 0;
    H5Treclaim(type, space, H5P_DEFAULT, values);
    return good;
}

typedef struct {
    const Rebuild *rebuild;
    hid_t to;
} Destination;

static herr_t visit_attribute(hid_t from, const char *name, const H5A_info_t *info, void *context)
{
    (void)info;
    const Destination *destination = context;
    /* Equal named types may have become one. */
    if (H5Aexists(destination->to, name) > 0)
        return H5_ITER_CONT;
    return copy_attribute(destination->rebuild, from, destination->to, name) ? H5_ITER_CONT
                                                                             : H5_ITER_ERROR;
}

static H5_index_t attribute_order(hid_t object)
{
    H5I_type_t kind = H5Iget_type(object);
    g_auto(Handle) creation = kind == H5I_DATASET ? H5Dget_create_plist(object)
                              : kind == H5I_GROUP ? H5Gget_create_plist(object)
                                                  : H5Tget_create_plist(object);
    unsigned flags = 0;
    H5Pget_attr_creation_order(creation, &flags);
    return flags & H5P_CRT_ORDER_TRACKED ? H5_INDEX_CRT_ORDER : H5_INDEX_NAME;
}

static bool copy_references(const Rebuild *rebuild, hid_t from, hid_t to)
{
    g_auto(Handle) type = H5Dget_type(from);
    g_auto(Handle) space = H5Dget_space(from);
    g_auto(Handle) creation = H5Dget_create_plist(from);
    Box extent;
    if (!type_contains(type, type_is_reference) || !library_extent(space, &extent))
        return true;
    /* Writing to these would reach the files that the original shares. */
    if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) > 0)
        return false;
    bool good = true;
    BoxWalk walk;
    for (box_walk_start(&walk, &extent, NULL, REFERENCES_AT_ONCE); good && box_walk_next(&walk);) {
        hsize_t count = (hsize_t)box_size(&walk.piece);
        size_t size = H5Tget_size(type);
        g_autofree char *values = g_malloc0_n(count, size);
        g_auto(Handle) memory = H5Screate_simple(1, &count, NULL);
        good = library_select(space, &walk.piece) &&
               H5Dread(from, type, memory, space, H5P_DEFAULT, values) >= 0 &&
               redirect(rebuild, type, values, count, size) &&
               H5Dwrite(to, type, memory, space, H5P_DEFAULT, values) >= 0;
        H5Treclaim(type, memory, H5P_DEFAULT, values);
    }
    return good;
}

bool rebuild_contents(const Rebuild *rebuild, const char *path)
{
    g_auto(Handle) from = H5Oopen(rebuild->old_file, path, H5P_DEFAULT);
    g_auto(Handle) to = H5Oopen(rebuild->new_file, path, H5P_DEFAULT);
    Destination destination = {rebuild, to};
    if (H5Aiterate2(from, attribute_order(from), H5_ITER_INC, NULL, visit_attribute, &destination) <
        0)
        return false;
    return H5Iget_type(from) != H5I_DATASET || copy_references(rebuild, from, to);
}
