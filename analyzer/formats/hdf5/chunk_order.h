/* Some releases of HDF5 list chunks under wrong coordinates: where an extensible array indexes
 * them, and its unlimited axis is not the first. The index runs with that axis first, and they
 * count through it as if it did not. */
#ifndef DAYU_FORMATS_HDF5_CHUNK_ORDER_H
#define DAYU_FORMATS_HDF5_CHUNK_ORDER_H

#include "formats/hdf5/library.h"

typedef struct {
    int rank;
    int unlimited; /* 0: the coordinates are right as they are */
    hsize_t chunk[H5S_MAX_RANK], max_chunks[H5S_MAX_RANK];
} ChunkOrder;

void chunk_order_find(ChunkOrder *order, hid_t dataset, const hsize_t *chunk);
void chunk_order_correct(const ChunkOrder *order, const hsize_t *reported, hsize_t *start);

#endif
