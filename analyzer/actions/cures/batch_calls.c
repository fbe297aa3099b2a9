/* batch-calls and read-whole: move whole slices, chunks or shards, and select in memory. */
#include "actions/cure.h"

#define FOR_ONE "{?{several}Batch them all. For {dataset}: ?}"

/* clang-format off */
#define COMPILED_READS \
    {LIBRARY_HDF5_C, "H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL); /* a block */\n" \
                     "H5Dread(dataset, type, H5S_BLOCK, space, H5P_DEFAULT, values);"}, \
    {LIBRARY_HDF5_FORTRAN, "call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, start, count, status) ! a block\n" \
                           "call h5dread_f(dataset, type, values, count, status, H5S_BLOCK_F, space)"}, \
    {LIBRARY_NETCDF_C, "status = nc_get_vara(ncid, varid, start, count, values); /* a block */"}, \
    {LIBRARY_NETCDF_FORTRAN, "status = nf90_get_var(ncid, varid, values, start, count) ! a block"}

#define COMPILED_WRITES \
    {LIBRARY_HDF5_C, "H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL); /* a block */\n" \
                     "H5Dwrite(dataset, type, H5S_BLOCK, space, H5P_DEFAULT, values);"}, \
    {LIBRARY_HDF5_FORTRAN, "call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, start, count, status) ! a block\n" \
                           "call h5dwrite_f(dataset, type, values, count, status, H5S_BLOCK_F, space)"}, \
    {LIBRARY_NETCDF_C, "status = nc_put_vara(ncid, varid, start, count, values); /* a block */"}, \
    {LIBRARY_NETCDF_FORTRAN, "status = nf90_put_var(ncid, varid, values, start, count) ! a block"}
/* clang-format on */

/* Slabs along the first axis, which hold whole chunks if `rows` is a chunk's length. */
#define SLABS(array) "{?for i in range(0, " array ".shape[0], {rows}):\n    "
#define READ_SLABS(array) SLABS(array) "block = " array "[i:i + {rows}]  # index this?}"
#define WRITE_SLABS(array) SLABS(array) array "[i:i + {rows}] = values[i:i + {rows}]?}"

static const Snippet block_reads[] = {
    {LIBRARY_H5PY, "values = f[{quoted}]{slices}  # then index values"},
    {LIBRARY_NETCDF4_PYTHON, "values = f[{quoted}]{slices}  # then index values"},
    {LIBRARY_XARRAY, "values = ds[{variable}]{slices}.load()  # then select from values"},
    {LIBRARY_PANDAS, "frame = pd.read_hdf(path, key)  # then select from frame"},
    {LIBRARY_PYTABLES, "values = f.get_node({absolute}).read()  # then index values"},
    COMPILED_READS,
    {0},
};

static const Snippet zarr_block_reads[] = {
    {LIBRARY_ZARR, "values = z{slices}  # then index values"},
    {LIBRARY_XARRAY, "values = ds[{variable}]{slices}.load()  # then select from values"},
    {0},
};

static const Snippet slab_reads[] = {
    {LIBRARY_H5PY, READ_SLABS("x")},
    {LIBRARY_NETCDF4_PYTHON, READ_SLABS("x")},
    {LIBRARY_PYTABLES, READ_SLABS("x")},
    {LIBRARY_XARRAY, SLABS("x") "block = x[i:i + {rows}].load()  # index this?}"},
    COMPILED_READS,
    {0},
};

static const Snippet zarr_slab_reads[] = {
    {LIBRARY_ZARR, READ_SLABS("z")},
    {LIBRARY_XARRAY, SLABS("x") "block = x[i:i + {rows}].load()  # index this?}"},
    {0},
};

static const Snippet slab_writes[] = {
    {LIBRARY_H5PY, WRITE_SLABS("x")},
    {LIBRARY_NETCDF4_PYTHON, WRITE_SLABS("x")},
    {LIBRARY_PYTABLES, WRITE_SLABS("x")},
    {LIBRARY_PANDAS, "store.append(key, pd.concat(frames))"},
    COMPILED_WRITES,
    {0},
};

static const Snippet zarr_slab_writes[] = {
    {LIBRARY_ZARR, WRITE_SLABS("z")},
    {LIBRARY_XARRAY, "{?ds[{variable}] = x.chunk(dict(zip(x.dims, {shape})))  # before to_zarr?}"},
    {0},
};

const Cure read_and_select_cure = {
    .sentence = "Read {?{text} as ?}one block{? ({size})?}, and pick from it in memory.",
    .action = "read-whole",
    .title = "Read {objects} whole, and select in memory",
    .place = AT_READS,
    .batches_reads = true,
    .settles = "batch-calls enlarge-cache rechunk stop-writing",
    .snippets = block_reads,
    .zarr_snippets = zarr_block_reads,
};

const Cure select_from_slabs_cure = {
    .sentence = "Read slabs of {shape} in turn, and pick from each in memory.",
    .action = "read-whole",
    .title = "Read {objects} in slabs, and select in memory",
    .place = AT_READS,
    .batches_reads = true,
    .settles = "batch-calls enlarge-cache rechunk stop-writing",
    .snippets = slab_reads,
    .zarr_snippets = zarr_slab_reads,
};

const Cure read_block_cure = {
    .sentence = FOR_ONE "Read {text} ({size}) in one call, and index it in memory.",
    .action = "batch-calls",
    .title = "Read {objects} in one call",
    .place = AT_READS,
    .batches_reads = true,
    .settles = "keep-open enlarge-cache rechunk",
    .snippets = block_reads,
    .zarr_snippets = zarr_block_reads,
};

const Cure write_block_cure = {
    .sentence = FOR_ONE "Collect {text} ({size}) in memory, and write it in one call.",
    .action = "batch-calls",
    .title = "Write {objects} in one call",
    .place = AT_WRITES,
    .settles = "enlarge-cache",
    .snippets =
        SNIPPETS({LIBRARY_H5PY, "f[{quoted}]{slices} = values  # once, after the loop"},
                 {LIBRARY_NETCDF4_PYTHON, "f[{quoted}]{slices} = values  # once, after the loop"},
                 {LIBRARY_PANDAS, "store.append(key, pd.concat(frames))"}, COMPILED_WRITES),
    .zarr_snippets = SNIPPETS({LIBRARY_ZARR, "z{slices} = values  # once, after the loop"}),
};

#define AT_A_TIME " {number} of them at a time, as one slice{?{flagged} or list of points?}."

const Cure batch_reads_cure = {
    .sentence = FOR_ONE "Read" AT_A_TIME,
    .action = "batch-calls",
    .title = "Read {objects} in larger calls",
    .place = AT_READS,
    .batches_reads = true,
    .snippets = slab_reads,
    .zarr_snippets = zarr_slab_reads,
};

const Cure batch_writes_cure = {
    .sentence = FOR_ONE "Write" AT_A_TIME,
    .action = "batch-calls",
    .title = "Write {objects} in larger calls",
    .place = AT_WRITES,
    .snippets = slab_writes,
    .zarr_snippets = zarr_slab_writes,
};

const Cure read_whole_chunks_cure = {
    .sentence = "Read whole {chunk}s of {shape}, and index them in memory.",
    .action = "batch-calls",
    .title = "Read {objects} by whole {chunk}s",
    .place = AT_READS,
    .settles = "read-once enlarge-cache rechunk",
    .snippets = slab_reads,
    .zarr_snippets = zarr_slab_reads,
};

const Cure write_whole_chunks_cure = {
    .sentence = "Gather a whole {chunk} of {shape} in memory and write it once{?{hdf}, or keep the "
                "dataset open, unflushed, with a chunk cache that holds the chunks being filled?}.",
    .action = "batch-calls",
    .title = "Write {objects} by whole {chunk}s",
    .place = AT_WRITES,
    .settles = "enlarge-cache rechunk change-filter",
    .snippets = slab_writes,
    .zarr_snippets = zarr_slab_writes,
};

const Cure flush_less_cure = {
    .sentence = "Flush once where it now flushes {number} times, or leave it to the closing. With "
                "netCDF, define "
                "all variables and attributes before writing any values.",
    .action = "batch-calls",
    .title = "Flush {files} less often",
    .place = AT_WRITES,
    .snippets =
        SNIPPETS({LIBRARY_H5PY, "if i % {count} == 0: f.flush()"},
                 {LIBRARY_PYTABLES, "if i % {count} == 0: f.flush()"},
                 {LIBRARY_NETCDF4_PYTHON, "if i % {count} == 0: f.sync()"},
                 {LIBRARY_HDF5_C, "if (i % {count} == 0) H5Fflush(file, H5F_SCOPE_LOCAL);"},
                 {LIBRARY_HDF5_FORTRAN,
                  "if (mod(i, {count}) == 0) call h5fflush_f(file, H5F_SCOPE_LOCAL_F, status)"},
                 {LIBRARY_NETCDF_C, "if (i % {count} == 0) status = nc_sync(ncid);"},
                 {LIBRARY_NETCDF_FORTRAN, "if (mod(i, {count}) == 0) status = nf90_sync(ncid)"}),
};
