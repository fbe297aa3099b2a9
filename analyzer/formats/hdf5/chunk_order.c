#include "formats/hdf5/chunk_order.h"

#include <string.h>

static int note_row(const hsize_t *start, unsigned filters, haddr_t address, hsize_t size,
                    void *context)
{
    (void)filters, (void)address, (void)size;
    *(hsize_t *)context = start[0];
    return H5_ITER_STOP;
}

/* Writes the chunk of the second row in memory, and sees where this library lists it. */
static bool probe_library(void)
{
    g_auto(Handle) access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 4096, false);
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    g_auto(Handle) file = H5Fcreate("/dev/null/probe", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    g_auto(Handle) space = H5Screate_simple(2, (hsize_t[]){2, 2}, (hsize_t[]){2, H5S_UNLIMITED});
    g_auto(Handle) creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 2, (hsize_t[]){1, 1});
    g_auto(Handle) dataset =
        H5Dcreate2(file, "probe", H5T_NATIVE_CHAR, space, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, (hsize_t[]){1, 0}, 1, "");
    hsize_t row = 1;
    H5Dchunk_iter(dataset, H5P_DEFAULT, note_row, &row);
    return row != 1;
}

static bool library_miscounts(void)
{
    static bool probed, miscounts;
    if (!probed)
        miscounts = probe_library();
    probed = true;
    return miscounts;
}

void chunk_order_find(ChunkOrder *order, hid_t dataset, const hsize_t *chunk)
{
    g_auto(Handle) space = H5Dget_space(dataset);
    hsize_t limits[H5S_MAX_RANK];
    *order = (ChunkOrder){.rank = H5Sget_simple_extent_dims(space, NULL, limits)};
    H5D_chunk_index_t index;
    if (H5Dget_chunk_index_type(dataset, &index) < 0 || index != H5D_CHUNK_IDX_EARRAY ||
        !library_miscounts())
        return;
    for (int axis = 0; axis < order->rank; axis++) {
        order->chunk[axis] = chunk[axis];
        if (limits[axis] == H5S_UNLIMITED)
            order->unlimited = axis;
        else
            order->max_chunks[axis] = MAX((limits[axis] + chunk[axis] - 1) / chunk[axis], 1);
    }
}

void chunk_order_correct(const ChunkOrder *order, const hsize_t *reported, hsize_t *start)
{
    int unlimited = order->unlimited;
    memcpy(start, reported, MAX(order->rank, 0) * sizeof *start);
    if (unlimited == 0)
        return;
    /* The later axes come out right. The unlimited one has counted for the earlier ones too. */
    hsize_t count = reported[unlimited] / order->chunk[unlimited];
    for (int axis = unlimited - 1; axis >= 0; axis--) {
        start[axis] = count % order->max_chunks[axis] * order->chunk[axis];
        count /= order->max_chunks[axis];
    }
    start[unlimited] = count * order->chunk[unlimited];
}
