#include "formats/hdf5/values.h"

#include "trace/element.h"

#include <string.h>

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

typedef struct {
    Values values;
    Handle dataset, space, type;
    struct element element;
    bool filtered;
    GByteArray *unpacked;
} Hdf5Values;

/* Opens a compressed dataset again with a cache that holds its chunks, or every partial read would
 * decompress one anew. */
static void take_chunks(Hdf5Values *own, hid_t file, const char *name)
{
    Values *values = &own->values;
    g_auto(Handle) creation = H5Dget_create_plist(own->dataset);
    values->chunked = H5Pget_layout(creation) == H5D_CHUNKED &&
                      H5Pget_chunk(creation, TRACE_MAX_RANK, (hsize_t *)values->chunks) > 0;
    own->filtered = values->chunked && H5Pget_nfilters(creation) > 0;
    if (!own->filtered)
        return;
    size_t chunk_bytes = own->element.size;
    for (int axis = 0; axis < values->extent.rank; axis++)
        chunk_bytes *= (size_t)values->chunks[axis];
    g_auto(Handle) access = H5Pcreate(H5P_DATASET_ACCESS);
    H5Pset_chunk_cache(access, CACHE_SLOTS, CACHE_BYTES + chunk_bytes, 1);
    handle_close(own->dataset);
    own->dataset = H5Dopen2(file, name, access);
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

static bool read_box(Values *values, const Box *box, uint8_t *out, GError **error)
{
    Hdf5Values *own = (Hdf5Values *)values;
    size_t count = (size_t)box_size(box), size = count * own->element.size;
    uint8_t *raw =
        own->element.parts ? g_byte_array_set_size(own->unpacked, (guint)size)->data : out;

    /* HDF5 leaves the buffer alone where nothing was ever written and there is no fill value. */
    memset(raw, 0, size);
    g_auto(Handle) memory = H5Screate_simple(box->rank, (const hsize_t *)box->length, NULL);
    if (!library_select(own->space, box) ||
        H5Dread(own->dataset, own->type, memory, own->space, H5P_DEFAULT, raw) < 0) {
        g_set_error(error, DAYU_ERROR, 0, "could not be read%s",
                    own->filtered ? ", perhaps for want of a filter's plugin" : "");
        return false;
    }
    if (own->element.parts)
        element_pack(&own->element, raw, count, out);
    if (own->element.variable)
        H5Treclaim(own->type, memory, H5P_DEFAULT, raw);
    return true;
}

static void release(Values *values)
{
    Hdf5Values *own = (Hdf5Values *)values;
    handle_close(own->dataset);
    handle_close(own->space);
    handle_close(own->type);
    element_release(&own->element);
    g_byte_array_unref(own->unpacked);
}

Values *hdf5_values_open(hid_t file, const char *name, int64_t token, int64_t element_bytes)
{
    g_autoptr(Values) values = values_new(sizeof(Hdf5Values), read_box, release);
    Hdf5Values *own = (Hdf5Values *)values;
    own->unpacked = g_byte_array_new();
    own->dataset = H5Dopen2(file, name, H5P_DEFAULT);
    if (own->dataset < 0 || (token && library_token(own->dataset) != token))
        return NULL;
    g_auto(Handle) stored = H5Dget_type(own->dataset);
    own->type = memory_type(stored);
    own->space = H5Dget_space(own->dataset);
    if (!library_extent(own->space, &values->extent) ||
        !element_describe(&own->element, &type_calls, own->type, own->type))
        return NULL;
    take_chunks(own, file, name);
    values->width = own->element.width;
    values->max_elements = VALUES_READ_BYTES / MAX(element_bytes, (int64_t)own->element.size) + 1;
    if (own->element.variable)
        values->max_elements = MIN(values->max_elements, MAX_VARIABLE_ELEMENTS);
    return g_steal_pointer(&values);
}
