#include "formats/zarr/metadata.h"

#include <string.h>

/* Bounds that keep a place times a chunk's length within TRACE_MAX_COORDINATE. */
#define MAX_CHUNK_LENGTH ((int64_t)1 << 31)
#define MAX_PLACE ((int64_t)1 << 30)
#define MAX_ELEMENT_SIZE (1 << 20)

bool zarr_is_metadata_name(const char *name)
{
    static const char *const names[] = {"zarr.json", ".zarray",    ".zgroup",
                                        ".zattrs",   ".zmetadata", NULL};
    return g_strv_contains(names, name);
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

ZarrKind zarr_kind(const char *name, const json_t *metadata)
{
    const char *type = strcmp(name, "zarr.json") == 0 ? text_at(metadata, "node_type") : name;
    if (!type || !json_is_object(metadata))
        return ZARR_NOTHING;
    if (strcmp(type, "array") == 0 || strcmp(type, ".zarray") == 0)
        return json_is_array(json_object_get(metadata, "shape")) ? ZARR_ARRAY : ZARR_NOTHING;
    return strcmp(type, "group") == 0 || strcmp(type, ".zgroup") == 0 ? ZARR_GROUP : ZARR_NOTHING;
}

void zarr_visit_consolidated(json_t *metadata,
                             void (*visit)(const char *path, json_t *copy, void *context),
                             void *context)
{
    json_t *version_3 = json_object_get(metadata, "consolidated_metadata");
    json_t *copies = json_object_get(version_3 ? version_3 : metadata, "metadata");
    const char *key;
    json_t *copy;

    json_object_foreach(copies, key, copy)
    {
        g_autofree char *path = g_strconcat(key, version_3 ? "/zarr.json" : NULL, NULL);
        visit(path, copy, context);
    }
}

/* Returns the rank, or -1. */
static int read_lengths(const json_t *list, int64_t least, int64_t limit, int64_t *lengths)
{
    if (!json_is_array(list) || json_array_size(list) > TRACE_MAX_RANK)
        return -1;
    int rank = (int)json_array_size(list);
    for (int axis = 0; axis < rank; axis++) {
        /* Numbers are read as reals, since fill values may be too large for Jansson's integers. */
        double length = json_number_value(json_array_get(list, axis));
        if (length < (double)least || length >= (double)limit)
            return -1;
        lengths[axis] = (int64_t)length;
    }
    return rank;
}

/* Version 2 spells types as NumPy does, "<f4"; version 3 as "float32". */
static void describe_type(Workflow *workflow, const json_t *metadata, Dataset *dataset)
{
    const json_t *data_type = json_object_get(metadata, "data_type");
    const char *numpy = text_at(metadata, "dtype");
    const char *name =
        json_is_object(data_type) ? text_at(data_type, "name") : json_string_value(data_type);
    const json_t *configuration = json_object_get(data_type, "configuration");
    const char *spelling = numpy ? numpy + strspn(numpy, "<|") : name ? name : "compound";
    int64_t size = g_ascii_strtoll(spelling + strcspn(spelling, "0123456789"), NULL, 10);
    g_autofree char *type = g_strdup(spelling);

    size = CLAMP(size, 0, MAX_ELEMENT_SIZE);
    if (numpy && strchr(spelling, 'U')) {
        size *= 4;
    } else if (name && json_object_get(configuration, "length_bytes")) {
        double length = json_number_value(json_object_get(configuration, "length_bytes"));
        size = (int64_t)CLAMP(length, 0, MAX_ELEMENT_SIZE);
    } else if (name) {
        size = strcmp(name, "bool") == 0 ? 1 : size / 8;
        if (size > 0 && strchr("biufc", name[0])) {
            g_free(type);
            type = g_strdup_printf("%c%d", name[0], (int)size);
        }
    }
    dataset->type = workflow_intern(workflow, type);
    dataset->element_size = size;
    dataset->variable = size == 0;
}

static void add_filter(GString *filters, const json_t *codec)
{
    const char *name = text_at(codec, json_object_get(codec, "id") ? "id" : "name");
    if (!name || strcmp(name, "bytes") == 0)
        return;
    g_string_append_printf(filters, "%s%s", filters->len ? "," : "",
                           strcmp(name, "sharding_indexed") == 0 ? "sharding" : name);
}

static void describe_filters(Workflow *workflow, const json_t *metadata, Dataset *dataset)
{
    g_autoptr(GString) filters = g_string_new(NULL);
    const char *key = json_object_get(metadata, "codecs") ? "codecs" : "filters";
    const json_t *codecs = json_object_get(metadata, key);

    for (size_t i = 0; i < json_array_size(codecs); i++)
        add_filter(filters, json_array_get(codecs, i));
    add_filter(filters, json_object_get(metadata, "compressor"));
    dataset->filters = filters->len ? workflow_intern(workflow, filters->str) : NULL;
}

void zarr_describe(Workflow *workflow, const json_t *metadata, Dataset *dataset)
{
    int64_t shape[TRACE_MAX_RANK], chunks[TRACE_MAX_RANK];
    const json_t *grid = json_object_get(json_object_get(metadata, "chunk_grid"), "configuration");
    const json_t *chunk_shape =
        grid ? json_object_get(grid, "chunk_shape") : json_object_get(metadata, "chunks");
    int rank = read_lengths(json_object_get(metadata, "shape"), 0, TRACE_MAX_COORDINATE, shape);
    bool regular = rank > 0 && read_lengths(chunk_shape, 1, MAX_CHUNK_LENGTH, chunks) == rank;

    if (rank >= 0)
        dataset_set_shape(dataset, rank, shape, regular ? chunks : NULL);
    dataset->layout = dataset->chunks ? TRACE_LAYOUT_CHUNKED : TRACE_LAYOUT_UNKNOWN;
    describe_type(workflow, metadata, dataset);
    describe_filters(workflow, metadata, dataset);
}

bool zarr_is_coordinate(const json_t *metadata, const char *name)
{
    const json_t *axes = json_object_get(metadata, "dimension_names");
    if (!axes)
        axes = json_object_get(metadata, "_ARRAY_DIMENSIONS");
    return json_array_size(axes) == 1 &&
           g_strcmp0(json_string_value(json_array_get(axes, 0)), name) == 0;
}

bool zarr_parse_key(const char *key, int rank, int64_t *place)
{
    if (rank <= 0)
        return strcmp(key, "c") == 0 || strcmp(key, "0") == 0;
    if (key[0] == 'c' && (key[1] == '/' || key[1] == '.'))
        key += 2;
    for (int axis = 0; axis < rank; axis++) {
        char *end;
        if (!g_ascii_isdigit(*key))
            return false;
        place[axis] = g_ascii_strtoll(key, &end, 10);
        bool separated = *end == '/' || *end == '.';
        if (place[axis] >= MAX_PLACE || (axis + 1 < rank ? !separated : *end != '\0'))
            return false;
        key = end + 1;
    }
    return true;
}
