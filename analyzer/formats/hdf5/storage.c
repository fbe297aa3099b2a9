#include "formats/hdf5/storage.h"

#include "formats/hdf5/chunk_order.h"
#include "region/boxes.h"

#include <limits.h>

typedef struct {
    const BlockSink *sink;
    Box extent;
    Block block;
    GPtrArray *filters; /* names, in the order of the pipeline */
    GString *applied;
    bool edges_unfiltered;
    ChunkOrder order;
    int64_t base; /* what HDF5 leaves out of a chunk's address */
} ChunkListing;

enum trace_layout storage_layout(hid_t creation)
{
    switch (H5Pget_layout(creation)) {
    case H5D_CONTIGUOUS:
        return H5Pget_external_count(creation) > 0 ? TRACE_LAYOUT_EXTERNAL
                                                   : TRACE_LAYOUT_CONTIGUOUS;
    case H5D_CHUNKED:
        return TRACE_LAYOUT_CHUNKED;
    case H5D_COMPACT:
        return TRACE_LAYOUT_COMPACT;
    case H5D_VIRTUAL:
        return TRACE_LAYOUT_VIRTUAL;
    default:
        return TRACE_LAYOUT_UNKNOWN;
    }
}

char *storage_type_name(hid_t type)
{
    size_t size = H5Tget_size(type);
    const char *order = H5Tget_order(type) == H5T_ORDER_BE ? ">" : "<";
    if (size == 1)
        order = "|";
    bool full = H5Tget_precision(type) == 8 * size;
    switch (H5Tget_class(type)) {
    case H5T_INTEGER:
        if (!full)
            return g_strdup("integer");
        return g_strdup_printf("%s%c%zu", order, H5Tget_sign(type) == H5T_SGN_2 ? 'i' : 'u', size);
    case H5T_FLOAT: {
        size_t bias = H5Tget_ebias(type);
        bool ieee =
            (size == 2 && bias == 15) || (size == 4 && bias == 127) || (size == 8 && bias == 1023);
        return full && ieee ? g_strdup_printf("%sf%zu", order, size) : g_strdup("float");
    }
    case H5T_STRING:
        return type_is_variable(type) ? g_strdup("string") : g_strdup_printf("|S%zu", size);
    case H5T_BITFIELD:
        return g_strdup_printf("%su%zu", order, size);
    case H5T_OPAQUE:
        return g_strdup_printf("|V%zu", size);
    case H5T_ENUM: {
        g_auto(Handle) base = H5Tget_super(type);
        return storage_type_name(base);
    }
    case H5T_COMPOUND:
        return g_strdup("compound");
    case H5T_ARRAY:
        return g_strdup("array");
    case H5T_VLEN:
        return g_strdup("vlen");
    case H5T_REFERENCE:
        return g_strdup("reference");
    default:
        return g_strdup("other");
    }
}

static char *filter_name(H5Z_filter_t filter)
{
    static const struct {
        H5Z_filter_t filter;
        const char *name;
    } known[] = {{H5Z_FILTER_DEFLATE, "deflate"},
                 {H5Z_FILTER_SHUFFLE, "shuffle"},
                 {H5Z_FILTER_FLETCHER32, "fletcher32"},
                 {H5Z_FILTER_SZIP, "szip"},
                 {H5Z_FILTER_NBIT, "nbit"},
                 {H5Z_FILTER_SCALEOFFSET, "scaleoffset"},
                 {307, "bzip2"},
                 {32000, "lzf"},
                 {32001, "blosc"},
                 {32004, "lz4"},
                 {32015, "zstd"}};
    for (size_t index = 0; index < G_N_ELEMENTS(known); index++)
        if (known[index].filter == filter)
            return g_strdup(known[index].name);
    return g_strdup_printf("%d", filter);
}

static int take_chunk(const hsize_t *reported, unsigned skipped_filters, haddr_t address,
                      hsize_t size, void *context)
{
    ChunkListing *listing = context;
    Block *block = &listing->block;
    hsize_t start[H5S_MAX_RANK];
    chunk_order_correct(&listing->order, reported, start);
    for (int axis = 0; axis < block->box.rank; axis++) {
        int64_t left = listing->extent.length[axis] - (int64_t)start[axis];
        if (left <= 0)
            return H5_ITER_CONT;
        block->box.start[axis] = (int64_t)start[axis];
        block->box.length[axis] = MIN(left, block->stored.length[axis]);
    }
    if (listing->edges_unfiltered && !box_same_shape(&block->box, &block->stored))
        skipped_filters = ~0U;

    g_string_truncate(listing->applied, 0);
    FOR_EACH (const char, name, listing->filters)
        if (!(skipped_filters & 1U << name_index))
            g_string_append_printf(listing->applied, "%s%s", listing->applied->len ? "," : "",
                                   name);
    block->filters = listing->applied->str;
    block->offset = listing->base + (int64_t)address;
    block->size = (int64_t)size;
    listing->sink->take(block, listing->sink->context);
    return H5_ITER_CONT;
}

/* Before 1.14.4, chunk addresses count from the end of the user block. */
static int64_t chunk_address_base(hid_t dataset)
{
    if (H5_VERSION_GE(1, 14, 4))
        return 0;
    g_auto(Handle) file = H5Iget_file_id(dataset);
    g_auto(Handle) creation = H5Fget_create_plist(file);
    hsize_t size = 0;
    H5Pget_userblock(creation, &size);
    return (int64_t)size;
}

static unsigned list_chunks(hid_t dataset, hid_t creation, const Block *whole,
                            const BlockSink *sink)
{
    hsize_t chunks[H5S_MAX_RANK];
    unsigned options = 0;
    if (H5Pget_chunk(creation, H5S_MAX_RANK, chunks) != whole->box.rank)
        return OBSTACLE_DAMAGED;
    H5Pget_chunk_opts(creation, &options);

    g_autoptr(GPtrArray) filters = g_ptr_array_new_with_free_func(g_free);
    int count = H5Pget_nfilters(creation);
    for (int index = 0; index < count; index++) {
        H5Z_filter_t filter =
            H5Pget_filter2(creation, (unsigned)index, NULL, NULL, NULL, 0, NULL, NULL);
        g_ptr_array_add(filters, filter_name(filter));
    }
    g_autoptr(GString) applied = g_string_new("");
    ChunkListing listing = {.sink = sink,
                            .extent = whole->box,
                            .block = *whole,
                            .filters = filters,
                            .applied = applied,
                            .edges_unfiltered = options & H5D_CHUNK_DONT_FILTER_PARTIAL_CHUNKS,
                            .base = chunk_address_base(dataset)};
    for (int axis = 0; axis < whole->box.rank; axis++)
        listing.block.stored.length[axis] = (int64_t)chunks[axis];
    chunk_order_find(&listing.order, dataset, chunks);
    if (H5Dchunk_iter(dataset, H5P_DEFAULT, take_chunk, &listing) < 0)
        return OBSTACLE_DAMAGED;
    return count > 0 ? OBSTACLE_FILTERS : 0;
}

/* HDF5 looks for external raw files from the reader's folder; the file's own is the usual one. */
static char *external_path(const char *name, const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_canonicalize_filename(name, g_file_test(name, G_FILE_TEST_EXISTS) ? NULL : folder);
}

static unsigned list_external(hid_t creation, const Block *whole, const BlockSink *sink)
{
    int64_t rows = whole->box.rank ? whole->box.length[0] : 1;
    int64_t row_bytes = whole->size / rows, done = 0;
    int count = H5Pget_external_count(creation);
    for (int index = 0; index < count && done < rows; index++) {
        char name[PATH_MAX] = "";
        off_t offset;
        hsize_t size;
        if (H5Pget_external(creation, (unsigned)index, sizeof name - 1, name, &offset, &size) < 0)
            return OBSTACLE_DAMAGED;
        size = MIN(size, (hsize_t)((rows - done) * row_bytes));
        if (size % (hsize_t)row_bytes)
            return OBSTACLE_IRREGULAR;

        g_autofree char *file = external_path(name, whole->file);
        if (!g_file_test(file, G_FILE_TEST_EXISTS))
            return OBSTACLE_MISSING_SOURCE;
        Block block = *whole;
        block.file = file;
        block.offset = offset;
        block.size = (int64_t)size;
        block.box.start[0] = done;
        block.box.length[0] = block.stored.length[0] = block.size / row_bytes;
        done += block.box.length[0];
        sink->take(&block, sink->context);
    }
    return 0;
}

unsigned storage_list(hid_t dataset, const char *path, const BlockSink *sink)
{
    g_auto(Handle) creation = H5Dget_create_plist(dataset);
    enum trace_layout layout = storage_layout(creation);
    if (layout == TRACE_LAYOUT_VIRTUAL)
        return virtual_storage_list(dataset, path, sink);

    g_auto(Handle) space = H5Dget_space(dataset);
    Block whole = {.file = path, .filters = ""};
    if (!library_extent(space, &whole.box) || box_size(&whole.box) == 0)
        return 0;
    whole.stored = whole.box;
    switch (layout) {
    case TRACE_LAYOUT_CHUNKED:
        return list_chunks(dataset, creation, &whole, sink);
    case TRACE_LAYOUT_COMPACT:
        return OBSTACLE_COMPACT;
    case TRACE_LAYOUT_EXTERNAL: {
        g_auto(Handle) type = H5Dget_type(dataset);
        if (__builtin_mul_overflow(box_size(&whole.box), H5Tget_size(type), &whole.size) ||
            whole.size == 0)
            return OBSTACLE_DAMAGED;
        return list_external(creation, &whole, sink);
    }
    case TRACE_LAYOUT_CONTIGUOUS:
        /* With a user block, the address of unallocated storage looks like a real one. */
        whole.size = (int64_t)H5Dget_storage_size(dataset);
        whole.offset = (int64_t)H5Dget_offset(dataset);
        if (whole.size > 0)
            sink->take(&whole, sink->context);
        return 0;
    default:
        return OBSTACLE_DAMAGED;
    }
}
