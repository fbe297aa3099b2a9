#include "export/zarr_metadata.h"

#include "formats/hdf5/storage.h"
#include "model/wording.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#define BARE_DIMENSION "This is a netCDF dimension but not a netCDF variable"

static void append_string(GString *out, const char *text)
{
    json_t *string = text_json(text ? text : "");
    char *dumped = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
    g_string_append(out, dumped);
    free(dumped);
    json_decref(string);
}

/* Zarr's readers take NaN and Infinity, which Jansson cannot write. */
static void append_real(GString *out, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!isfinite(number)) {
        g_string_append(out, isnan(number) ? "NaN" : number < 0 ? "-Infinity" : "Infinity");
        return;
    }
    g_string_append(out, g_ascii_dtostr(text, sizeof text, number));
    if (!strpbrk(text, ".e"))
        g_string_append(out, ".0");
}

/* An attribute's strings; NULL if it holds none. */
static GPtrArray *read_strings(hid_t attribute, hid_t type, size_t count)
{
    size_t size = H5Tget_size(type);
    char *buffer = g_malloc0_n(count + 1, size);
    if (H5Tget_class(type) != H5T_STRING || H5Aread(attribute, type, buffer) < 0) {
        g_free(buffer);
        return NULL;
    }
    GPtrArray *strings = g_ptr_array_new_with_free_func(g_free);
    for (size_t index = 0; index < count; index++) {
        if (!type_is_variable(type)) {
            g_ptr_array_add(strings, g_strndup(buffer + index * size, size));
            continue;
        }
        char *text = ((char **)(void *)buffer)[index];
        g_ptr_array_add(strings, g_strdup(text ? text : ""));
        H5free_memory(text);
    }
    g_free(buffer);
    return strings;
}

static bool append_numbers(GString *out, hid_t attribute, hid_t type, size_t count)
{
    bool real = H5Tget_class(type) == H5T_FLOAT;
    bool natural = !real && H5Tget_sign(type) == H5T_SGN_NONE;
    g_autofree union {
        double real;
        int64_t integer;
    } *numbers = g_malloc0_n(count + 1, sizeof *numbers);
    hid_t memory = real ? H5T_NATIVE_DOUBLE : natural ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64;
    if (H5Aread(attribute, memory, numbers) < 0)
        return false;
    for (size_t index = 0; index < count; index++) {
        g_string_append(out, index ? "," : "");
        if (real)
            append_real(out, numbers[index].real);
        else
            g_string_append_printf(out, natural ? "%" G_GUINT64_FORMAT : "%" G_GINT64_FORMAT,
                                   numbers[index].integer);
    }
    return true;
}

/* The value as JSON, to free; NULL unless it is made of numbers or strings. */
static char *attribute_text(hid_t object, const char *name)
{
    g_auto(Handle) attribute = H5Aopen(object, name, H5P_DEFAULT);
    g_auto(Handle) type = H5Aget_type(attribute);
    g_auto(Handle) space = H5Aget_space(attribute);
    hssize_t count = H5Sget_simple_extent_npoints(space);
    H5T_class_t class = H5Tget_class(type);
    if (count < 0)
        return NULL;
    if (count == 0)
        return g_strdup(class == H5T_STRING ? "\"\"" : "[]");

    g_autoptr(GString) out = g_string_new(count > 1 ? "[" : "");
    g_autoptr(GPtrArray) strings = read_strings(attribute, type, (size_t)count);
    FOR_EACH (const char, text, strings) {
        g_string_append(out, text_index ? "," : "");
        append_string(out, text);
    }
    bool numeric = class == H5T_INTEGER || class == H5T_FLOAT || class == H5T_ENUM;
    if (!strings && !(numeric && append_numbers(out, attribute, type, (size_t)count)))
        return NULL;
    return g_strconcat(out->str, count > 1 ? "]" : "", NULL);
}

bool is_bare_dimension(hid_t dataset)
{
    g_autofree char *name = attribute_text(dataset, "NAME");
    return name && g_str_has_prefix(name, "\"" BARE_DIMENSION);
}

static herr_t append_attribute(hid_t object, const char *name, const H5A_info_t *info,
                               void *context)
{
    (void)info;
    static const char *const internal[] = {
        "DIMENSION_LIST",      "REFERENCE_LIST",    "_Netcdf4Dimid",
        "_Netcdf4Coordinates", "_NCProperties",     "_nc3_strict",
        "_FillValue",          "_ARRAY_DIMENSIONS", NULL};
    bool marks_scale = g_str_equal(name, "CLASS") || g_str_equal(name, "NAME");
    g_autofree char *class = marks_scale ? attribute_text(object, "CLASS") : NULL;
    if (g_strv_contains(internal, name) || g_strcmp0(class, "\"DIMENSION_SCALE\"") == 0)
        return H5_ITER_CONT;
    GString *out = context;
    g_autofree char *value = attribute_text(object, name);
    if (value) {
        g_string_append(out, out->len > 1 ? "," : "");
        append_string(out, name);
        g_string_append_printf(out, ":%s", value);
    }
    return H5_ITER_CONT;
}

static char *path_of(hid_t object)
{
    char path[PATH_MAX] = "";
    return H5Iget_name(object, path, sizeof path) > 0 ? g_strdup(path) : NULL;
}

static void name_attached_scales(hid_t dataset, int rank, char **names)
{
    g_auto(Handle) attribute = H5Aopen(dataset, "DIMENSION_LIST", H5P_DEFAULT);
    g_auto(Handle) space = H5Aget_space(attribute);
    g_auto(Handle) type = H5Tvlen_create(H5T_STD_REF_OBJ);
    hvl_t scales[H5S_MAX_RANK] = {0};
    if (H5Sget_simple_extent_npoints(space) != rank || H5Aread(attribute, type, scales) < 0)
        return;
    for (int axis = 0; axis < rank; axis++) {
        if (scales[axis].len == 0)
            continue;
        g_auto(Handle) scale = H5Rdereference2(dataset, H5P_DEFAULT, H5R_OBJECT, scales[axis].p);
        names[axis] = path_of(scale);
    }
    H5Treclaim(type, space, H5P_DEFAULT, scales);
}

void dimension_scales(hid_t dataset, int rank, char **paths)
{
    for (int axis = 0; axis < rank; axis++)
        paths[axis] = NULL;
    name_attached_scales(dataset, rank, paths);
    g_autofree char *class = attribute_text(dataset, "CLASS");
    if (rank > 0 && !paths[0] && g_strcmp0(class, "\"DIMENSION_SCALE\"") == 0)
        paths[0] = path_of(dataset);
}

/* An axis without a scale is named after its length, so that equal ones line up. */
static void append_dimensions(GString *out, hid_t dataset)
{
    g_auto(Handle) space = H5Dget_space(dataset);
    Box extent;
    library_extent(space, &extent);
    char *scales[H5S_MAX_RANK];
    dimension_scales(dataset, extent.rank, scales);

    g_string_append_printf(out, "%s\"_ARRAY_DIMENSIONS\":[", out->len > 1 ? "," : "");
    for (int axis = 0; axis < extent.rank; axis++) {
        int repeats = 0;
        for (int earlier = 0; earlier < axis; earlier++)
            repeats += extent.length[earlier] == extent.length[axis];
        g_autofree char *scale = scales[axis];
        g_autofree char *name = scale ? g_path_get_basename(scale) : NULL;
        if (!name)
            name =
                g_strdup_printf("phony_dim_%" G_GINT64_FORMAT "_%d", extent.length[axis], repeats);
        g_string_append(out, axis ? "," : "");
        append_string(out, name);
    }
    g_string_append_c(out, ']');
}

char *zarr_attributes(hid_t object)
{
    GString *out = g_string_new("{");
    H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, append_attribute, out);
    if (H5Iget_type(object) == H5I_DATASET)
        append_dimensions(out, object);
    return g_string_free(g_string_append_c(out, '}'), FALSE);
}

static bool has_members(hid_t type, const char *first, const char *second)
{
    return H5Tget_nmembers(type) == 2 && H5Tget_member_index(type, first) == 0 &&
           H5Tget_member_index(type, second) == 1;
}

static json_t *compound_type(hid_t type)
{
    json_t *fields = json_array();
    size_t end = 0;
    for (int index = 0; index < H5Tget_nmembers(type); index++) {
        g_auto(Handle) member = H5Tget_member_type(type, (unsigned)index);
        json_t *member_type = type_is_variable(member) ? NULL : zarr_type(member);
        if (!json_is_string(member_type) || H5Tget_member_offset(type, (unsigned)index) != end) {
            json_decref(member_type);
            break;
        }
        char *name = H5Tget_member_name(type, (unsigned)index);
        json_array_append_new(fields, json_pack("[oo]", text_json(name), member_type));
        H5free_memory(name);
        end += H5Tget_size(member);
    }
    /* h5py's complex numbers. */
    const char *first = json_string_value(json_array_get(json_array_get(fields, 0), 1));
    json_t *result = NULL;
    if (end == H5Tget_size(type))
        result = has_members(type, "r", "i") && first[1] == 'f' && end >= 8
                     ? json_sprintf("%cc%zu", first[0], end)
                     : json_incref(fields);
    json_decref(fields);
    return result;
}

json_t *zarr_type(hid_t type)
{
    if (H5Tget_class(type) == H5T_COMPOUND)
        return compound_type(type);
    if (H5Tis_variable_str(type) > 0)
        return json_string("|O");
    if (H5Tget_class(type) == H5T_ENUM && H5Tget_size(type) == 1 &&
        has_members(type, "FALSE", "TRUE"))
        return json_string("|b1");
    g_autofree char *name = storage_type_name(type);
    return g_ascii_isalpha(name[0]) ? NULL : json_string(name);
}

/* Levels matter only for writing. */
static json_t *codec_of(const char *filter, size_t element_size)
{
    static const char *const codecs[][2] = {{"deflate", "zlib"},
                                            {"fletcher32", "fletcher32"},
                                            {"bzip2", "bz2"},
                                            {"blosc", "blosc"},
                                            {"zstd", "zstd"}};
    if (g_str_equal(filter, "shuffle"))
        return json_pack("{sssi}", "id", "shuffle", "elementsize", (int)element_size);
    for (size_t index = 0; index < G_N_ELEMENTS(codecs); index++)
        if (g_str_equal(filter, codecs[index][0]))
            return json_pack("{ss}", "id", codecs[index][1]);
    return NULL;
}

json_t *zarr_filters(const char *filters, size_t element_size)
{
    /* Zarr's shuffle takes no bytes left over, and a checksum before it leaves four. */
    if (strstr(filters, "fletcher32,shuffle") && 4 % element_size)
        return NULL;
    json_t *codecs = json_array();
    g_auto(GStrv) names = g_strsplit(filters, ",", -1);
    for (char **name = names; *name; name++) {
        if (json_array_append_new(codecs, codec_of(*name, element_size)) < 0) {
            json_decref(codecs);
            return NULL;
        }
    }
    return codecs;
}

/* Zarr wants the words for what is no number in quotes. */
static void append_fill_real(GString *out, double number)
{
    g_string_append(out, isfinite(number) ? "" : "\"");
    append_real(out, number);
    g_string_append(out, isfinite(number) ? "" : "\"");
}

/* `value` is of `type`, with room for any native number. */
static char *fill_text(hid_t type, guint8 *value)
{
    json_auto_t *name = zarr_type(type);
    size_t size = H5Tget_size(type);
    int kind = json_is_string(name) ? json_string_value(name)[1] : 'V';
    GString *out = g_string_new(NULL);
    if (kind == 'b') {
        g_string_append(out, *value ? "true" : "false");
    } else if (kind == 'i' || kind == 'u') {
        H5Tconvert(type, kind == 'u' ? H5T_NATIVE_UINT64 : H5T_NATIVE_INT64, 1, value, NULL,
                   H5P_DEFAULT);
        g_string_printf(out, kind == 'u' ? "%" G_GUINT64_FORMAT : "%" G_GINT64_FORMAT,
                        *(int64_t *)(void *)value);
    } else if (kind == 'f') {
        H5Tconvert(type, H5T_NATIVE_DOUBLE, 1, value, NULL, H5P_DEFAULT);
        append_fill_real(out, *(double *)(void *)value);
    } else if (kind == 'c') {
        g_auto(Handle) part = H5Tget_member_type(type, 0);
        H5Tconvert(part, H5T_NATIVE_DOUBLE, 2, value, NULL, H5P_DEFAULT);
        for (int i = 0; i < 2; i++) {
            g_string_append(out, i ? "," : "[");
            append_fill_real(out, ((double *)(void *)value)[i]);
        }
        g_string_append_c(out, ']');
    } else {
        g_autofree char *encoded = g_base64_encode(value, size);
        append_string(out, encoded);
    }
    return g_string_free(out, FALSE);
}

static bool read_declared_fill(hid_t dataset, hid_t type, guint8 *value)
{
    g_auto(Handle) attribute = H5Aopen(dataset, "_FillValue", H5P_DEFAULT);
    g_auto(Handle) space = H5Aget_space(attribute);
    return H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
}

char *zarr_fill_value(hid_t dataset, bool gaps)
{
    g_auto(Handle) type = H5Dget_type(dataset);
    if (type_is_variable(type))
        return g_strdup("null");
    size_t size = H5Tget_size(type);
    g_autofree guint8 *value = g_malloc0(size + 2 * sizeof(double));
    if (read_declared_fill(dataset, type, value))
        return fill_text(type, value);

    g_auto(Handle) creation = H5Dget_create_plist(dataset);
    bool is_zero = true;
    if (gaps && H5Pget_fill_value(creation, type, value) >= 0)
        for (size_t i = 0; i < size; i++)
            is_zero &= !value[i];
    return is_zero ? g_strdup("null") : fill_text(type, value);
}
