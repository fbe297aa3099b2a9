/* Stretches of a file's bytes, and the datasets that they belong to. */
#ifndef DAYU_MODEL_EXTENT_H
#define DAYU_MODEL_EXTENT_H

#include "model/file.h"

typedef struct {
    int64_t offset, end;
    Dataset *dataset; /* NULL in a mere set of ranges */
    /* Three lists with a number for each axis: the start and the lengths of the elements that it
     * holds, and the shape of the array that is stored. NULL: which elements is unknown. */
    const int64_t *geometry;
    /* If `stride` is not 0, only `size` bytes out of every so many are the dataset's. */
    int64_t stride, size;
    bool filtered; /* no part of it can be told from another */
    int64_t reach; /* the greatest end so far, since freed space is used again */
} Extent;

/* How many of its dataset's bytes it has before `offset`. */
int64_t extent_bytes_before(const Extent *extent, int64_t offset);

GArray *extents_new(void);

/* Adds the ranges of a run of requests. */
void extents_add_request(GArray *extents, const Request *request, Dataset *dataset);

/* Sorts them for searching, and joins neighbours of one dataset that have no geometry. */
void extents_arrange(GArray *extents);

/* Finds the next extent that overlaps [offset, end). `previous` is NULL at first. */
const Extent *extents_next(const GArray *extents, const Extent *previous, int64_t offset,
                           int64_t end);

bool dataset_exists_at(const Dataset *dataset, Time time);

/* The dataset that holds most of the bytes of request `k` of a plain run; NULL if none does. */
Dataset *extents_owner(const Request *run, int32_t k);

/* No real run is longer. Those of a damaged trace are taken as one range. */
enum { MAX_REQUESTS_IN_RUN = 1 << 22 };

/* From the lowest byte of a run to the highest. */
Extent request_hull(const Request *request);

#endif
