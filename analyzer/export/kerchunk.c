#include "export/kerchunk.h"

#include "export/zarr_metadata.h"
#include "formats/hdf5/storage.h"
#include "model/wording.h"
#include "region/boxes.h"

#include <limits.h>
#include <string.h>

#define MAX_INLINE_ELEMENTS (1 << 20)

typedef struct {
    const char *path;
    FILE *output;
    GPtrArray *remarks;
    bool begun;
    GHashTable *lengths; /* of unlimited dimensions, by their scales' paths */
} Store;

/* A dataset's blocks, seen as a grid of chunks. */
typedef struct {
    Store *store;
    const char *name;
    Box extent, chunk;
    char *filters; /* of the first block */
    int64_t blocks, covered;
    bool irregular;
} Grid;

/* Takes the value. */
static void write_entry(Store *store, const char *name, const char *key, json_t *value)
{
    g_autofree char *path = g_strconcat(name, *name ? "/" : "", key, NULL);
    json_t *quoted = text_json(path);
    fputs(store->begun ? ",\n" : "{\"version\":1,\"refs\":{\n", store->output);
    json_dumpf(quoted, store->output, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    fputc(':', store->output);
    json_dumpf(value, store->output, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_COMPACT);
    store->begun = true;
    json_decref(quoted);
    json_decref(value);
}

static void write_chunk(const Grid *grid, const Box *box, json_t *value)
{
    g_autoptr(GString) key = g_string_new(box->rank ? "" : "0");
    for (int axis = 0; axis < box->rank; axis++)
        g_string_append_printf(key, "%s%" G_GINT64_FORMAT, axis ? "." : "",
                               box->start[axis] / MAX(grid->chunk.length[axis], 1));
    write_entry(grid->store, grid->name, key->str, value);
}

static void write_reference(const Block *block, void *context)
{
    write_chunk(context, &block->box,
                json_pack("[oII]", text_json(block->file), (json_int_t)block->offset,
                          (json_int_t)block->size));
}

static void check_block(const Block *block, void *context)
{
    Grid *grid = context;
    if (grid->blocks++ == 0) {
        grid->chunk = block->stored;
        grid->filters = g_strdup(block->filters);
    }
    grid->covered += box_size(&block->box);
    grid->irregular |= block->stored.rank != grid->extent.rank ||
                       !box_same_shape(&block->stored, &grid->chunk) ||
                       strcmp(block->filters, grid->filters) != 0;
    for (int axis = 0; axis < grid->extent.rank && !grid->irregular; axis++) {
        int64_t start = block->box.start[axis], chunk = grid->chunk.length[axis];
        grid->irregular = start % chunk != 0 || block->stored.start[axis] != 0 ||
                          block->box.length[axis] != MIN(chunk, grid->extent.length[axis] - start);
    }
}

static json_t *lengths_json(const Box *box, int64_t least)
{
    json_t *lengths = json_array();
    for (int axis = 0; axis < box->rank; axis++)
        json_array_append_new(lengths, json_integer(MAX(box->length[axis], least)));
    return lengths;
}

/* Takes the filters. */
static void write_metadata(const Grid *grid, hid_t dataset, json_t *filters, bool gaps)
{
    g_auto(Handle) type = H5Dget_type(dataset);
    json_t *array = json_pack(
        "{si so so so ss sn sO}", "zarr_format", 2, "shape", lengths_json(&grid->extent, 0),
        "chunks", lengths_json(&grid->chunk, 1), "dtype", zarr_type(type), "order", "C",
        "compressor", "filters", json_array_size(filters) ? filters : json_null());
    char *text = json_dumps(array, JSON_COMPACT | JSON_ENSURE_ASCII);
    g_autofree char *fill = zarr_fill_value(dataset, gaps);
    write_entry(grid->store, grid->name, ".zarray",
                json_sprintf("{\"fill_value\":%s,%s", fill, text + 1));
    g_autofree char *attributes = zarr_attributes(dataset);
    write_entry(grid->store, grid->name, ".zattrs", json_string(attributes));
    free(text);
    json_decref(array);
    json_decref(filters);
}

static void append_length(GByteArray *bytes, size_t length)
{
    guint32 little = GUINT32_TO_LE((guint32)length);
    g_byte_array_append(bytes, (const guint8 *)&little, sizeof little);
}

/* Values that lie in no block of their own, compact ones and strings, go into the references. */
static const char *write_inline(Grid *grid, hid_t dataset, hid_t type)
{
    size_t count = (size_t)box_size(&grid->extent), size = H5Tget_size(type);
    if (count > MAX_INLINE_ELEMENTS)
        return "it has too many strings to put into the references";
    g_autofree void *values = g_malloc0_n(count + 1, size);
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) < 0)
        return "it cannot be read";

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bool strings = type_is_variable(type);
    if (strings)
        append_length(bytes, count);
    else
        g_byte_array_append(bytes, values, (guint)(count * size));
    for (size_t index = 0; strings && index < count; index++) {
        char *text = ((char **)values)[index];
        g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
        append_length(bytes, strlen(valid));
        g_byte_array_append(bytes, (const guint8 *)valid, (guint)strlen(valid));
        H5free_memory(text);
    }
    write_metadata(grid, dataset, strings ? json_pack("[{ss}]", "id", "vlen-utf8") : json_array(),
                   false);
    g_autofree char *encoded = g_base64_encode(bytes->data, bytes->len);
    if (count)
        write_chunk(grid, &grid->extent, json_sprintf("base64:%s", encoded));
    return NULL;
}

/* netCDF's variables are as long as the longest that shares their unlimited dimension. Notes the
 * lengths in `extent`, and raises it to the longest noted. */
static void share_lengths(Store *store, hid_t dataset, Box *extent)
{
    g_auto(Handle) space = H5Dget_space(dataset);
    hsize_t limits[H5S_MAX_RANK] = {0};
    H5Sget_simple_extent_dims(space, NULL, limits);
    char *scales[H5S_MAX_RANK];
    dimension_scales(dataset, extent->rank, scales);
    for (int axis = 0; axis < extent->rank; axis++) {
        if (!scales[axis] || limits[axis] != H5S_UNLIMITED) {
            g_free(scales[axis]);
            continue;
        }
        gsize noted = GPOINTER_TO_SIZE(g_hash_table_lookup(store->lengths, scales[axis]));
        extent->length[axis] = MAX(extent->length[axis], (int64_t)noted);
        g_hash_table_insert(store->lengths, scales[axis], GSIZE_TO_POINTER(extent->length[axis]));
    }
}

static herr_t note_lengths(hid_t root, const char *name, const H5O_info2_t *info, void *context)
{
    if (info->type != H5O_TYPE_DATASET)
        return H5_ITER_CONT;
    g_auto(Handle) dataset = H5Dopen2(root, name, H5P_DEFAULT);
    g_auto(Handle) space = H5Dget_space(dataset);
    Box extent;
    if (library_extent(space, &extent))
        share_lengths(context, dataset, &extent);
    return H5_ITER_CONT;
}

/* Returns why the dataset had to be left out, or NULL. */
static const char *write_array(Grid *grid, hid_t dataset)
{
    g_auto(Handle) type = H5Dget_type(dataset);
    g_auto(Handle) space = H5Dget_space(dataset);
    g_auto(Handle) creation = H5Dget_create_plist(dataset);
    json_t *known_type = zarr_type(type);
    json_decref(known_type);
    if (!known_type || !library_extent(space, &grid->extent))
        return "Zarr has no such type or shape";
    grid->chunk = grid->extent;
    if (type_is_variable(type) || storage_layout(creation) == TRACE_LAYOUT_COMPACT)
        return write_inline(grid, dataset, type);

    const char *path = grid->store->path;
    unsigned obstacles = storage_list(dataset, path, &(BlockSink){check_block, grid, 0});
    if (grid->irregular || grid->covered > box_size(&grid->extent) ||
        obstacles & ~(unsigned)OBSTACLE_FILTERS)
        return "its blocks do not form one grid of like chunks";
    json_t *codecs = zarr_filters(grid->filters ? grid->filters : "", H5Tget_size(type));
    if (!codecs)
        return "Zarr cannot undo its filters";
    share_lengths(grid->store, dataset, &grid->extent);
    write_metadata(grid, dataset, codecs, grid->covered < box_size(&grid->extent));
    storage_list(dataset, path, &(BlockSink){write_reference, grid, 0});
    return NULL;
}

static herr_t write_object(hid_t root, const char *name, const H5O_info2_t *info, void *context)
{
    Store *store = context;
    g_auto(Handle) object = H5Oopen(root, name, H5P_DEFAULT);
    if (info->type == H5O_TYPE_GROUP) {
        const char *key = g_str_equal(name, ".") ? "" : name;
        g_autofree char *attributes = zarr_attributes(object);
        write_entry(store, key, ".zgroup", json_string("{\"zarr_format\":2}"));
        write_entry(store, key, ".zattrs", json_string(attributes));
    } else if (info->type == H5O_TYPE_DATASET && !is_bare_dimension(object)) {
        g_autofree char *key = netcdf_variable_path(name);
        Grid grid = {.store = store, .name = key};
        const char *reason = write_array(&grid, object);
        if (reason)
            g_ptr_array_add(store->remarks, g_strdup_printf("/%s is left out: %s", name, reason));
        g_free(grid.filters);
    }
    return H5_ITER_CONT;
}

bool kerchunk_write(const char *path, FILE *output, GPtrArray *remarks, GError **error)
{
    g_auto(Handle) file = library_open_file(path, error);
    if (file < 0)
        return false;
    char resolved[PATH_MAX];
    g_autoptr(GHashTable) lengths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Store store = {realpath(path, resolved) ? resolved : path, output, remarks, false, lengths};
    if (H5Ovisit3(file, H5_INDEX_NAME, H5_ITER_INC, note_lengths, &store, H5O_INFO_BASIC) < 0 ||
        H5Ovisit3(file, H5_INDEX_NAME, H5_ITER_INC, write_object, &store, H5O_INFO_BASIC) < 0)
        return library_fail(error, "cannot list the datasets of %s", path);
    fputs("\n}}\n", output);
    return true;
}
