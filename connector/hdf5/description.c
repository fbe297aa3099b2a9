#include "description.h"

#include <string.h>

static void add(struct description_text *out, const char *text)
{
    size_t length = strlen(text), room = sizeof out->text - 1 - out->length;
    memcpy(out->text + out->length, text, length < room ? length : room);
    out->length += length < room ? length : room;
    if (length > room)
        memcpy(out->text + out->length - 3, "...", 3);
    out->text[out->length] = '\0';
}

static void add_number(struct description_text *out, const char *prefix, int64_t number)
{
    char digits[24];
    trace_shape_format(digits, 1, &number);
    add(out, prefix);
    add(out, digits);
}

static size_t add_type(const struct hdf5 *hdf5, struct hdf5_type type,
                       struct type_description *out);

/* Closes `part`. Like all that follow, returns the size of the type's fixed parts. */
static size_t add_part(const struct hdf5 *hdf5, hid_t part, struct type_description *out)
{
    if (part < 0)
        return 0;
    size_t fixed_size = add_type(hdf5, hdf5_type(hdf5, part), out);
    hdf5->H5Tclose(part);
    return fixed_size;
}

static size_t add_wrapped(const struct hdf5 *hdf5, const char *opening, hid_t type,
                          struct type_description *out)
{
    add(&out->name, opening);
    size_t fixed_size = add_part(hdf5, hdf5->H5Tget_super(type), out);
    add(&out->name, ">");
    return fixed_size;
}

static size_t add_compound(const struct hdf5 *hdf5, hid_t type, struct type_description *out)
{
    size_t fixed_size = 0;
    int members = hdf5->H5Tget_nmembers(type);
    add(&out->name, "{");
    for (int i = 0; i < members; i++) {
        char *name = hdf5->H5Tget_member_name(type, i);
        add(&out->name, i ? "," : "");
        add(&out->name, name ? name : "");
        add(&out->name, ":");
        hdf5->H5free_memory(name);
        fixed_size += add_part(hdf5, hdf5->H5Tget_member_type(type, i), out);
    }
    add(&out->name, "}");
    return fixed_size;
}

static size_t add_array(const struct hdf5 *hdf5, hid_t type, struct type_description *out)
{
    hsize_t lengths[H5S_MAX_RANK];
    size_t fixed_size = add_part(hdf5, hdf5->H5Tget_super(type), out);
    int rank = hdf5->H5Tget_array_dims2(type, lengths);
    for (int axis = 0; axis < rank; axis++) {
        add_number(&out->name, axis ? "," : "[", (int64_t)lengths[axis]);
        fixed_size *= lengths[axis];
    }
    add(&out->name, "]");
    return fixed_size;
}

static size_t add_numeric(const char *letter, struct hdf5_type type, struct type_description *out)
{
    if (type.size > 1 && type.big_endian)
        add(&out->name, ">");
    add_number(&out->name, letter, (int64_t)type.size);
    return type.size;
}

static size_t add_type(const struct hdf5 *hdf5, struct hdf5_type type, struct type_description *out)
{
    switch (type.class) {
    case H5T_INTEGER:
        return add_numeric(type.is_unsigned ? "u" : "i", type, out);
    case H5T_FLOAT:
        return add_numeric("f", type, out);
    case HDF5_COMPLEX:
        return add_numeric("c", type, out);
    case H5T_BITFIELD:
        return add_numeric("b", type, out);
    case H5T_STRING:
        if (hdf5->H5Tis_variable_str(type.id) > 0) {
            out->variable = true;
            add(&out->name, "str");
            return 0;
        }
        add_number(&out->name, "S", (int64_t)type.size);
        return type.size;
    case H5T_VLEN:
        out->variable = true;
        add_wrapped(hdf5, "vlen<", type.id, out);
        return 0;
    case H5T_ENUM:
        return add_wrapped(hdf5, "enum<", type.id, out);
    case H5T_COMPOUND:
        return add_compound(hdf5, type.id, out);
    case H5T_ARRAY:
        return add_array(hdf5, type.id, out);
    case H5T_REFERENCE:
        add(&out->name, "ref");
        return type.size;
    default:
        add_number(&out->name, "V", (int64_t)type.size);
        return type.size;
    }
}

int32_t describe_type_code(struct hdf5_type type)
{
    int kind = type.class == H5T_INTEGER    ? (type.is_unsigned ? 'u' : 'i')
               : type.class == H5T_FLOAT    ? 'f'
               : type.class == H5T_COMPOUND ? '{'
                                            : 0;
    if (!kind || type.size > INT32_MAX >> TRACE_TYPE_KIND_BITS)
        return 0;
    if (type.big_endian && type.size > 1)
        kind |= TRACE_TYPE_BIG_ENDIAN;
    return (int32_t)type.size << TRACE_TYPE_KIND_BITS | kind;
}

void describe_type(const struct hdf5 *hdf5, hid_t type, struct type_description *description)
{
    description->name.length = 0;
    description->variable = false;
    struct hdf5_type facts = hdf5_type(hdf5, type);
    description->size = facts.size;
    description->code = describe_type_code(facts);
    size_t fixed_size = add_type(hdf5, facts, description);
    /* A fixed compound is stored with its padding. */
    description->fixed_size = description->variable ? fixed_size : description->size;
}

static void add_filter(struct description_text *out, H5Z_filter_t filter)
{
    static const struct {
        H5Z_filter_t id;
        const char *name;
    } known[] = {{1, "deflate"},   {2, "shuffle"},     {3, "fletcher32"},     {4, "szip"},
                 {5, "nbit"},      {6, "scaleoffset"}, {307, "bzip2"},        {32000, "lzf"},
                 {32001, "blosc"}, {32004, "lz4"},     {32008, "bitshuffle"}, {32013, "zfp"},
                 {32015, "zstd"},  {32017, "sz"},      {32026, "blosc2"}};

    add(out, out->length ? "," : "");
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].id == filter) {
            add(out, known[i].name);
            return;
        }
    }
    add_number(out, "filter", filter);
}

static void describe_chunks(const struct hdf5 *hdf5, hid_t creation_list,
                            struct storage_description *description)
{
    int rank = hdf5->H5Pget_chunk(creation_list, TRACE_MAX_RANK, (hsize_t *)description->chunk);
    description->chunk_rank = rank < 0 ? 0 : rank;

    int filters = hdf5->H5Pget_nfilters(creation_list);
    for (int i = 0; i < filters; i++) {
        /* Asking for a name or configuration would make HDF5 look for the filter's plugin. */
        size_t settings = 1;
        unsigned first = 0;
        H5Z_filter_t id =
            hdf5->H5Pget_filter2(creation_list, i, NULL, &settings, &first, 0, NULL, NULL);
        if (id == H5Z_FILTER_DEFLATE)
            description->deflate_level = (int)first;
        add_filter(&description->filters, id);
    }
}

void describe_storage(const struct hdf5 *hdf5, hid_t creation_list,
                      struct storage_description *description)
{
    description->chunk_rank = 0;
    description->deflate_level = 0;
    description->filters.length = 0;
    switch (hdf5->H5Pget_layout(creation_list)) {
    case H5D_CONTIGUOUS:
        description->layout = hdf5->H5Pget_external_count(creation_list) > 0
                                  ? TRACE_LAYOUT_EXTERNAL
                                  : TRACE_LAYOUT_CONTIGUOUS;
        break;
    case H5D_CHUNKED:
        description->layout = TRACE_LAYOUT_CHUNKED;
        describe_chunks(hdf5, creation_list, description);
        break;
    case H5D_COMPACT:
        description->layout = TRACE_LAYOUT_COMPACT;
        break;
    case H5D_VIRTUAL:
        description->layout = TRACE_LAYOUT_VIRTUAL;
        break;
    default:
        description->layout = TRACE_LAYOUT_UNKNOWN;
    }
}
