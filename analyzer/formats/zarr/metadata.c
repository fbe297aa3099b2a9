#include "formats/zarr/metadata.h"

#include <string.h>

/* Keeps a place times a chunk's length within TRACE_MAX_COORDINATE. */
#define MAX_PLACE ((int64_t)1 << 30)
#define MAX_ELEMENT_SIZE (1 << 20)

/* Python writes NaN and Infinity in attributes, which JSON lacks. Here they become null. */
json_t *zarr_parse(const char *text)
{
    static const char *const words[] = {"NaN", "-Infinity", "Infinity"};
    g_autoptr(GString) strict = g_string_new(NULL);
    bool quoted = false;

    while (*text) {
        size_t skipped = 0;
        for (size_t i = 0; !quoted && !skipped && i < G_N_ELEMENTS(words); i++)
            if (*text == words[i][0] && strncmp(text, words[i], strlen(words[i])) == 0)
                skipped = strlen(words[i]);
        if (skipped) {
            g_string_append(strict, "null");
            text += skipped;
            continue;
        }
        if (*text == '"')
            quoted = !quoted;
        else if (*text == '\\' && text[1])
            g_string_append_c(strict, *text++);
        g_string_append_c(strict, *text++);
    }
    return json_loads(strict->str, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
}

bool zarr_is_metadata_name(const char *name)
{
    static const char *const names[] = {"zarr.json", ".zarray",    ".zgroup",
                                        ".zattrs",   ".zmetadata", NULL};
    return g_strv_contains(names, name);
}

const char *zarr_text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

ZarrKind zarr_kind(const char *name, const json_t *metadata)
{
    const char *type = strcmp(name, "zarr.json") == 0 ? zarr_text_at(metadata, "node_type") : name;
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

int zarr_read_lengths(const json_t *list, int64_t least, int64_t limit, int64_t *lengths)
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

int zarr_read_shape(const json_t *metadata, int64_t *lengths)
{
    return zarr_read_lengths(json_object_get(metadata, "shape"), 0, TRACE_MAX_COORDINATE, lengths);
}

int zarr_read_chunks(const json_t *metadata, int64_t *lengths)
{
    const json_t *grid = json_object_get(json_object_get(metadata, "chunk_grid"), "configuration");
    return zarr_read_lengths(grid ? json_object_get(grid, "chunk_shape")
                                  : json_object_get(metadata, "chunks"),
                             1, ZARR_MAX_CHUNK_LENGTH, lengths);
}

static int64_t number_in(const char *text)
{
    int64_t number = g_ascii_strtoll(text + strcspn(text, "0123456789"), NULL, 10);
    return CLAMP(number, 0, MAX_ELEMENT_SIZE);
}

/* Version 2 spells types as NumPy does: "<f4". */
static ZarrType type_of_version_2(const char *numpy)
{
    ZarrType type = {.kind = numpy[strspn(numpy, "<>|")], .big_endian = *numpy == '>'};
    type.size = number_in(numpy) * (type.kind == 'U' ? 4 : 1);
    g_strlcpy(type.name, numpy + strspn(numpy, "<|"), sizeof type.name);
    return type;
}

static ZarrType type_of_version_3(const char *name, const json_t *configuration)
{
    const json_t *length = json_object_get(configuration, "length_bytes");
    ZarrType type = {.kind = 'V', .size = g_str_equal(name, "bool") ? 1 : number_in(name) / 8};

    g_strlcpy(type.name, name, sizeof type.name);
    if (length) {
        type.size = (int64_t)CLAMP(json_number_value(length), 0, MAX_ELEMENT_SIZE);
        type.kind = strstr(name, "utf32") ? 'U' : 'S';
    } else if (g_str_has_prefix(name, "numpy.")) { /* dates and durations */
        type.kind = 'M';
    } else if (type.size > 0 && strchr("biufc", name[0])) {
        type.kind = name[0];
        g_snprintf(type.name, sizeof type.name, "%c%d", type.kind, (int)type.size);
    }
    return type;
}

ZarrType zarr_read_type(const json_t *metadata)
{
    const json_t *data_type = json_object_get(metadata, "data_type");
    const char *numpy = zarr_text_at(metadata, "dtype"), *name = zarr_name_of(data_type);
    ZarrType type = numpy ? type_of_version_2(numpy)
                          : type_of_version_3(*name ? name : "compound",
                                              json_object_get(data_type, "configuration"));
    type.unit = type.kind == 'U' ? 4 : type.kind == 'c' ? type.size / 2 : type.size;
    if (type.kind == 'S' || type.kind == 'V')
        type.unit = 1;
    return type;
}

const char *zarr_name_of(const json_t *item)
{
    const char *name = json_is_object(item)
                           ? zarr_text_at(item, json_object_get(item, "id") ? "id" : "name")
                           : json_string_value(item);
    return name ? name : "";
}

static void add_filter(GString *filters, const json_t *codec)
{
    const char *name = zarr_name_of(codec);
    if (!*name || strcmp(name, "bytes") == 0)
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
    int rank = zarr_read_shape(metadata, shape);
    bool regular = rank > 0 && zarr_read_chunks(metadata, chunks) == rank;
    ZarrType type = zarr_read_type(metadata);

    if (rank >= 0)
        dataset_set_shape(dataset, rank, shape, regular ? chunks : NULL);
    dataset->layout = dataset->chunks ? TRACE_LAYOUT_CHUNKED : TRACE_LAYOUT_UNKNOWN;
    dataset->type = workflow_intern(workflow, type.name);
    dataset->element_size = type.size;
    dataset->variable = type.size == 0;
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
