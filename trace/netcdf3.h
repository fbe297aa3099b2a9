/* The header of a netCDF-3 file (CDF-1, 2 and 5), which says where every value lies. The tracer
 * reads it too, so nothing here allocates. The bytes may be anything. */
#ifndef DAYU_TRACE_NETCDF3_H
#define DAYU_TRACE_NETCDF3_H

#include "trace/rows.h"

#include <stdbool.h>
#include <stddef.h>

#define NETCDF3_MAX_HEADER (64 << 20)
#define NETCDF3_MAX_DIMENSIONS 8192
#define NETCDF3_SIGNATURE_BYTES 4

struct netcdf3_header {
    const uint8_t *bytes;
    size_t size; /* of the header alone */
    int version;
    int64_t records;     /* -1: as many as the file has room for */
    int64_t record_size; /* the distance from one record to the next */
    int64_t dimension_count, variable_count;
    size_t attributes_at, variables_at; /* where the lists' entries lie in `bytes` */
    uint32_t dimension_at[NETCDF3_MAX_DIMENSIONS];
};

struct netcdf3_name {
    const char *text; /* without a NUL */
    int length;
};

struct netcdf3_type {
    const char *name; /* as NumPy spells it; NULL: there is no such type */
    int size;
};

struct netcdf3_variable {
    struct netcdf3_name name;
    struct netcdf3_type type;
    int rank;
    int64_t shape[TRACE_MAX_RANK]; /* 0 for the axis of records */
    struct netcdf3_name axes[TRACE_MAX_RANK];
    bool has_records;
    int64_t offset, size; /* of its values, or of those in the first record; without padding */
    size_t attributes_at, attributes_end;
};

struct netcdf3_attribute {
    struct netcdf3_name name;
    struct netcdf3_type type;
    int64_t count;
    const uint8_t *values; /* big-endian */
};

bool netcdf3_has_signature(const void *bytes);

/* Of an nc_type. */
struct netcdf3_type netcdf3_type(int64_t number);

/* Checks the whole header, and returns NULL or what is wrong with it. `bytes` must outlive it. */
const char *netcdf3_parse(struct netcdf3_header *header, const uint8_t *bytes, size_t size);

/* What netcdf3_parse() returns if it needs more bytes. */
extern const char netcdf3_cut_short[];

/* Reads a descriptor's header into `room`, and parses it. */
const char *netcdf3_read(struct netcdf3_header *header, int descriptor, uint8_t *room,
                         size_t capacity);

/* These are for a header that was parsed. */

/* `*at` starts as header->variables_at. Returns false after the last. */
bool netcdf3_next_variable(const struct netcdf3_header *header, size_t *at,
                           struct netcdf3_variable *variable);

/* `at`: the file's or a variable's `attributes_at`. */
void netcdf3_visit_attributes(const struct netcdf3_header *header, size_t at,
                              void (*visit)(const struct netcdf3_attribute *, void *context),
                              void *context);

/* Makes the header's own `bytes` those of a header without attributes, and returns their number.
 * It must be parsed again before further use. */
size_t netcdf3_drop_attributes(const struct netcdf3_header *header, uint8_t *bytes);

#endif
