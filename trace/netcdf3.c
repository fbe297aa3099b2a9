#include "trace/netcdf3.h"

#include <string.h>
#include <unistd.h>

enum { TAG_DIMENSIONS = 10, TAG_VARIABLES = 11, TAG_ATTRIBUTES = 12, WORD = 4 };
enum { FIRST_READ = 8192, MAX_NAME = 1024 };

/* No file is larger, and sums of a few such amounts cannot overflow. */
#define MAX_AMOUNT ((int64_t)1 << 56)

const char netcdf3_cut_short[] = "it ends within its header";

/* After a problem every number reads as 0, so loops end and only the last step needs to ask. */
struct cursor {
    const struct netcdf3_header *header;
    size_t at;
    const char *problem;
};

static void require(struct cursor *cursor, bool truth, const char *problem)
{
    if (!truth && !cursor->problem)
        cursor->problem = problem;
}

static int64_t padded(int64_t size)
{
    return (size + WORD - 1) / WORD * WORD;
}

static const uint8_t *take(struct cursor *cursor, int64_t size)
{
    require(cursor, (uint64_t)padded(size) <= cursor->header->size - cursor->at, netcdf3_cut_short);
    if (cursor->problem)
        return NULL;
    cursor->at += (size_t)padded(size);
    return cursor->header->bytes + cursor->at - padded(size);
}

static uint64_t take_bits(struct cursor *cursor, int size)
{
    const uint8_t *bytes = take(cursor, size);
    uint64_t bits = 0;
    for (int i = 0; bytes && i < size; i++)
        bits = bits << 8 | bytes[i];
    return bits;
}

static int64_t take_amount(struct cursor *cursor, int size)
{
    uint64_t bits = take_bits(cursor, size);
    require(cursor, bits < MAX_AMOUNT, "a length or an offset in its header is impossible");
    return cursor->problem ? 0 : (int64_t)bits;
}

static int count_size(const struct netcdf3_header *header)
{
    return header->version == 5 ? 2 * WORD : WORD;
}

static int64_t take_count(struct cursor *cursor)
{
    return take_amount(cursor, count_size(cursor->header));
}

/* Returns the number of its entries. */
static int64_t take_list(struct cursor *cursor, uint64_t tag)
{
    uint64_t found = take_bits(cursor, WORD);
    int64_t count = take_count(cursor);
    require(cursor, found == tag || (!found && !count), "a list in its header has the wrong tag");
    return cursor->problem ? 0 : count;
}

static struct netcdf3_name take_name(struct cursor *cursor)
{
    int64_t length = take_count(cursor);
    require(cursor, length <= MAX_NAME, "a name in its header is too long");
    const char *text = (const char *)take(cursor, length);
    return text ? (struct netcdf3_name){text, (int)strnlen(text, (size_t)length)}
                : (struct netcdf3_name){"", 0};
}

struct netcdf3_type netcdf3_type(int64_t number)
{
    static const struct netcdf3_type types[] = {{NULL, 1},  {"|i1", 1}, {"|S1", 1}, {">i2", 2},
                                                {">i4", 4}, {">f4", 4}, {">f8", 8}, {"|u1", 1},
                                                {">u2", 2}, {">u4", 4}, {">i8", 8}, {">u8", 8}};
    return types[(uint64_t)number < sizeof types / sizeof *types ? number : 0];
}

static struct netcdf3_type take_type(struct cursor *cursor)
{
    struct netcdf3_type type = netcdf3_type((int64_t)take_bits(cursor, WORD));
    require(cursor, type.name, "its header names an unknown type");
    return type;
}

static void take_attributes(struct cursor *cursor,
                            void (*visit)(const struct netcdf3_attribute *, void *context),
                            void *context)
{
    for (int64_t left = take_list(cursor, TAG_ATTRIBUTES); left > 0 && !cursor->problem; left--) {
        struct netcdf3_attribute attribute;
        attribute.name = take_name(cursor);
        attribute.type = take_type(cursor);
        attribute.count = take_count(cursor);
        attribute.values = take(cursor, attribute.count * attribute.type.size);
        if (visit)
            visit(&attribute, context);
    }
}

static void take_axis(struct cursor *cursor, struct netcdf3_variable *variable, int axis)
{
    const struct netcdf3_header *header = cursor->header;
    int64_t id = take_count(cursor);
    require(cursor, id < header->dimension_count, "a variable has a dimension that does not exist");
    if (cursor->problem)
        return;
    struct cursor dimension = {header, header->dimension_at[id], NULL};
    variable->axes[axis] = take_name(&dimension);
    int64_t length = variable->shape[axis] = take_count(&dimension);
    if (length == 0) {
        require(cursor, axis == 0, "a variable has records along another axis than its first");
        variable->has_records = true;
    } else {
        require(cursor, variable->size < MAX_AMOUNT / length, "a variable is impossibly large");
        variable->size *= cursor->problem ? 1 : length;
    }
}

static void take_variable(struct cursor *cursor, struct netcdf3_variable *variable)
{
    variable->name = take_name(cursor);
    int64_t rank = take_count(cursor);
    require(cursor, rank <= TRACE_MAX_RANK, "a variable has more than 32 dimensions");
    variable->rank = cursor->problem ? 0 : (int)rank;
    variable->has_records = false;
    variable->size = 1;
    for (int axis = 0; axis < variable->rank; axis++)
        take_axis(cursor, variable, axis);

    variable->attributes_at = cursor->at;
    take_attributes(cursor, NULL, NULL);
    variable->attributes_end = cursor->at;
    variable->type = take_type(cursor);
    variable->size *= variable->type.size;
    take(cursor, count_size(cursor->header)); /* its size again, but cut to 32 bits */
    variable->offset = take_amount(cursor, cursor->header->version == 1 ? WORD : 2 * WORD);
}

static void take_dimensions(struct cursor *cursor, struct netcdf3_header *header)
{
    header->dimension_count = take_list(cursor, TAG_DIMENSIONS);
    require(cursor, header->dimension_count <= NETCDF3_MAX_DIMENSIONS,
            "it has more than 8,192 dimensions");
    for (int64_t id = 0; id < header->dimension_count && !cursor->problem; id++) {
        header->dimension_at[id] = (uint32_t)cursor->at;
        take_name(cursor);
        take_count(cursor);
    }
}

/* Fixed variables lie one behind the other, and so do those of a record. */
static void take_variables(struct cursor *cursor, struct netcdf3_header *header)
{
    int64_t ends[2] = {0, 0}, first_record = 0;

    header->variable_count = take_list(cursor, TAG_VARIABLES);
    header->variables_at = cursor->at;
    header->record_size = 0;
    for (int64_t id = 0; id < header->variable_count && !cursor->problem; id++) {
        struct netcdf3_variable variable;
        take_variable(cursor, &variable);
        require(cursor, variable.offset >= ends[variable.has_records], "two variables overlap");
        if (cursor->problem)
            return;
        ends[variable.has_records] = variable.offset + variable.size;
        if (!variable.has_records)
            continue;
        /* The records of a sole variable are not padded. */
        first_record = header->record_size ? first_record : variable.offset;
        header->record_size = header->record_size
                                  ? padded(header->record_size) + padded(variable.size)
                                  : variable.size;
    }
    if (!header->record_size)
        return;
    require(cursor, first_record >= ends[0] && ends[1] - first_record <= header->record_size,
            "two variables overlap");
    require(cursor, header->records < MAX_AMOUNT / header->record_size,
            "it has impossibly many records");
}

bool netcdf3_has_signature(const void *bytes)
{
    const uint8_t *signature = bytes;
    return !memcmp(signature, "CDF", 3) &&
           (signature[3] == 1 || signature[3] == 2 || signature[3] == 5);
}

const char *netcdf3_parse(struct netcdf3_header *header, const uint8_t *bytes, size_t size)
{
    header->bytes = bytes;
    header->size = size < NETCDF3_MAX_HEADER ? size : NETCDF3_MAX_HEADER;
    struct cursor cursor = {header, 0, NULL};
    if (!take(&cursor, NETCDF3_SIGNATURE_BYTES))
        return cursor.problem;
    require(&cursor, netcdf3_has_signature(bytes), "it is not a netCDF-3 file");
    header->version = bytes[3];

    uint64_t records = take_bits(&cursor, count_size(header));
    bool streamed = records == UINT64_MAX >> (64 - 8 * count_size(header));
    require(&cursor, streamed || records < MAX_AMOUNT, "it has impossibly many records");
    header->records = streamed ? -1 : (int64_t)records;
    take_dimensions(&cursor, header);
    header->attributes_at = cursor.at;
    take_attributes(&cursor, NULL, NULL);
    take_variables(&cursor, header);
    header->size = cursor.at;
    if (cursor.problem == netcdf3_cut_short && size >= NETCDF3_MAX_HEADER)
        return "its header is longer than 64 MiB";
    return cursor.problem;
}

const char *netcdf3_read(struct netcdf3_header *header, int descriptor, uint8_t *room,
                         size_t capacity)
{
    const char *problem = netcdf3_cut_short;
    for (size_t size = 0; problem == netcdf3_cut_short;) {
        size_t wanted = size > FIRST_READ ? size : FIRST_READ, left = capacity - size;
        ssize_t got = pread(descriptor, room + size, wanted < left ? wanted : left, (off_t)size);
        if (got <= 0)
            return got < 0 ? "it cannot be read" : problem;
        size += (size_t)got;
        problem = netcdf3_parse(header, room, size);
    }
    return problem;
}

bool netcdf3_next_variable(const struct netcdf3_header *header, size_t *at,
                           struct netcdf3_variable *variable)
{
    struct cursor cursor = {header, *at, NULL};
    take_variable(&cursor, variable);
    *at = cursor.at;
    return !cursor.problem;
}

void netcdf3_visit_attributes(const struct netcdf3_header *header, size_t at,
                              void (*visit)(const struct netcdf3_attribute *, void *context),
                              void *context)
{
    take_attributes(&(struct cursor){header, at, NULL}, visit, context);
}

/* Moves the bytes from `from` up to `to` down to `end`, and returns the new end. */
static size_t keep(uint8_t *bytes, size_t end, size_t from, size_t to)
{
    memmove(bytes + end, bytes + from, to - from);
    return end + to - from;
}

size_t netcdf3_drop_attributes(const struct netcdf3_header *header, uint8_t *bytes)
{
    size_t empty_list = WORD + (size_t)count_size(header);
    size_t end = header->attributes_at + empty_list;
    struct netcdf3_variable variable;

    memset(bytes + header->attributes_at, 0, empty_list);
    end = keep(bytes, end, header->variables_at - empty_list, header->variables_at);
    for (size_t at = header->variables_at, from = at; netcdf3_next_variable(header, &at, &variable);
         from = at) {
        end = keep(bytes, end, from, variable.attributes_at);
        memset(bytes + end, 0, empty_list);
        end = keep(bytes, end + empty_list, variable.attributes_end, at);
    }
    return end;
}
