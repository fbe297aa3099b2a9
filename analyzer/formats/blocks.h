/* Where the values of a file's datasets lie, for reading or writing them without a library. */
#ifndef DAYU_FORMATS_BLOCKS_H
#define DAYU_FORMATS_BLOCKS_H

#include "model/file.h"
#include "region/region.h"

/* Why plain reads of a dataset's blocks do not give its values. */
enum {
    OBSTACLE_FILTERS = 1 << 0,
    OBSTACLE_BYTE_ORDER = 1 << 1,
    OBSTACLE_VARIABLE = 1 << 2,
    OBSTACLE_REFERENCES = 1 << 3,
    OBSTACLE_COMPACT = 1 << 4,
    OBSTACLE_UNALLOCATED = 1 << 5,
    OBSTACLE_MISSING_SOURCE = 1 << 6,
    OBSTACLE_CONVERSION = 1 << 7, /* a source of the virtual dataset has another type */
    OBSTACLE_IRREGULAR = 1 << 8,  /* its values do not lie in boxes, or sources overlap */
    OBSTACLE_DAMAGED = 1 << 9,
    OBSTACLE_TRUNCATED = 1 << 10, /* the file ends before its values do */
    OBSTACLE_END = 1 << 11
};

/* "filters", "byte order", ... */
const char *obstacle_name(unsigned obstacle);

typedef struct {
    const char *name;
    int64_t token;
    const char *type; /* as NumPy spells it, "<f8"; else its class, "compound" */
    int64_t element_size;
    Box extent;
    enum trace_layout layout;
    /* These two are looked for only along with the Metadata. */
    bool is_scale;      /* it gives the coordinates along an axis */
    bool has_scales;    /* its axes are named */
    unsigned obstacles; /* 0: direct access is safe */
    int64_t blocks, bytes;
} StoredDataset;

/* `size` bytes at `offset` of `file` are, with the filters undone, an array of the shape `stored`.
 * Its part at stored.start holds the dataset's elements in `box`. That is all of it, except in edge
 * chunks and where a virtual dataset shows part of a block. */
typedef struct {
    const char *file;
    int64_t offset, size; /* from the file's first byte */
    Box box, stored;
    const char *filters; /* that were applied to this block: "shuffle,deflate" or "" */
    /* If not 0, this stands for a series: one block of `size` bytes for each index of the first
     * axis, so far apart. */
    int64_t stride;
} Block;

/* What a file's metadata holds that a reader may have come for. */
typedef struct {
    bool attributes; /* other than libraries' bookkeeping */
    bool values;     /* datasets without blocks of their own, or links */
} Metadata;

/* Either function may be NULL. What they get lives until they return. */
struct BlockVisitor {
    /* Comes before the dataset's blocks. False passes over them. */
    bool (*dataset)(const StoredDataset *dataset, void *context);
    void (*block)(const StoredDataset *dataset, const Block *block, void *context);
    void *context;
    Metadata *metadata; /* gets what is found, unless it is NULL */
    bool takes_series;
    bool skip_virtual; /* leaves virtual datasets out, and so opens no other HDF5 file */
};

/* Visits each dataset of the file once. Fails if the file cannot be read. */
bool blocks_visit(const char *path, const BlockVisitor *visitor, GError **error);

#endif
