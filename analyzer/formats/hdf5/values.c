#include "formats/hdf5/values.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define READ_BYTES (4 << 20)
#define MAX_VARIABLE_ELEMENTS 16384
#define CACHE_BYTES (64 << 20)
#define CACHE_SLOTS 10007

static const struct type_calls type_calls = {
    .get_class = H5Tget_class,
    .get_size = H5Tget_size,
    .get_precision = H5Tget_precision,
    .get_order = H5Tget_order,
    .get_sign = H5Tget_sign,
    .get_ebias = H5Tget_ebias,
    .is_variable_str = H5Tis_variable_str,
    .equal = H5Tequal,
    .get_super = H5Tget_super,
    .get_nmembers = H5Tget_nmembers,
    .get_member_type = H5Tget_member_type,
    .get_member_offset = H5Tget_member_offset,
    .get_member_name = H5Tget_member_name,
    .free_memory = H5free_memory,
    .close = H5Tclose,
};

static Values *values_new(void)
{
    Values *values = g_new0(Values, 1);
    values->descriptor = -1;
    values->raw = g_byte_array_new();
    values->packed = g_byte_array_new();
    return values;
}

/* Opens a compressed dataset again with a cache that holds its chunks, or every partial read would
 * decompress one anew. */
static void take_chunks(Values *values, hid_t file, const char *name)
{
    g_auto(Handle) creation = H5Dget_create_plist(values->dataset);
    values->chunked = H5Pget_layout(creation) == H5D_CHUNKED &&
                      H5Pget_chunk(creation, TRACE_MAX_RANK, (hsize_t *)values->chunks) > 0;
    if (!values->chunked || H5Pget_nfilters(creation) <= 0)
        return;
    size_t chunk_bytes = values->element.size;
    for (int axis = 0; axis < values->extent.rank; axis++)
        chunk_bytes *= (size_t)values->chunks[axis];
    g_auto(Handle) access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, CACHE_SLOTS, CACHE_BYTES + chunk_bytes, 1);
    handle_close(values->dataset);
    values->dataset = H5Dopen2(file, name, access);
}

/* HDF5 would widen half floats, slowly. */
static Handle memory_type(hid_t stored)
{
    if (H5Tget_class(stored) != H5T_FLOAT || H5Tget_size(stored) > 2)
        return H5Tget_native_type(stored, H5T_DIR_ASCEND);
    Handle type = H5Tcopy(stored);
    H5Tset_order(type, H5Tget_order(H5T_NATIVE_INT));
    return type;
}

Values *values_open(hid_t file, const char *name, int64_t element_bytes)
{
    g_autoptr(Values) values = values_new();
    values->dataset = H5Dopen2(file, name, H5P_DEFAULT);
    if (values->dataset < 0)
        return NULL;
    g_auto(Handle) stored = H5Dget_type(values->dataset);
    values->type = memory_type(stored);
    values->space = H5Dget_space(values->dataset);
    if (!library_extent(values->space, &values->extent) ||
        !element_describe(&values->element, &type_calls, values->type, values->type))
        return NULL;
    take_chunks(values, file, name);
    values->max_elements = READ_BYTES / MAX(element_bytes, (int64_t)values->element.size) + 1;
    if (values->element.variable)
        values->max_elements = MIN(values->max_elements, MAX_VARIABLE_ELEMENTS);
    return g_steal_pointer(&values);
}

Values *values_open_plain(const char *path, int64_t size)
{
    g_autoptr(Values) values = values_new();
    values->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    values->element = (struct element){.size = 1, .width = 1};
    values->extent = (Box){.rank = 1, .length = {size}};
    values->max_elements = READ_BYTES;
    return values->descriptor < 0 ? NULL : g_steal_pointer(&values);
}

void values_close(Values *values)
{
    if (values->descriptor >= 0)
        close(values->descriptor);
    handle_close(values->dataset);
    handle_close(values->space);
    handle_close(values->type);
    element_release(&values->element);
    g_byte_array_unref(values->raw);
    g_byte_array_unref(values->packed);
    g_free(values);
}

void values_walk(const Values *values, const Box *box, BoxWalk *walk)
{
    box_walk_start(walk, box, values->chunked ? values->chunks : NULL, values->max_elements);
}

const uint8_t *values_read(Values *values, const Box *box)
{
    if (!box_holds(&values->extent, box))
        return NULL;
    size_t count = (size_t)box_size(box), size = count * values->element.size;
    uint8_t *raw = g_byte_array_set_size(values->raw, (guint)size)->data;
    if (values->descriptor >= 0)
        return pread(values->descriptor, raw, size, box->start[0]) == (ssize_t)size ? raw : NULL;

    /* HDF5 leaves the buffer alone where nothing was ever written and there is no fill value. */
    memset(raw, 0, size);
    g_auto(Handle) memory = H5Screate_simple(box->rank, (const hsize_t *)box->length, NULL);
    if (!library_select(values->space, box) ||
        H5Dread(values->dataset, values->type, memory, values->space, H5P_DEFAULT, raw) < 0)
        return NULL;
    if (!values->element.parts)
        return raw;
    g_byte_array_set_size(values->packed, (guint)(count * values->element.width));
    element_pack(&values->element, raw, count, values->packed->data);
    if (values->element.variable)
        H5Treclaim(values->type, memory, H5P_DEFAULT, raw);
    return values->packed->data;
}
