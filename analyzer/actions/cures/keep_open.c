/* keep-open: a file or dataset is opened again for each item. */
#include "actions/cure.h"

#define WITH_CACHE "{?, with a chunk cache of {size}?}."
#define H5PY_CACHE "{?, rdcc_nbytes={bytes}?}{?, rdcc_nslots={count}?}"

const Cure keep_file_open_cure = {
    .sentence = "Open it once and keep it open" WITH_CACHE,
    .action = "keep-open",
    .title = "Keep {files} open",
    .place = AT_OPENING,
    .settles = "keep-open enlarge-cache rechunk",
    .sizes_cache = true,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY,
         "f = h5py.File(path" H5PY_CACHE ")  # once, before the loop{?\nx = f[{quoted}]?}"},
        {LIBRARY_NETCDF4_PYTHON, "f = netCDF4.Dataset(path)  # once, before the loop"
                                 "{?\nf[{quoted}].set_var_chunk_cache({bytes}, {slots})?}"},
        {LIBRARY_XARRAY, "{?netCDF4.set_chunk_cache({bytes}, {slots})\n?}"
                         "ds = xr.open_dataset(path)  # once, before the loop"},
        {LIBRARY_PANDAS, "store = pd.HDFStore(path, \"r\")  # once; then store.select(key)"},
        {LIBRARY_PYTABLES,
         "f = tables.open_file(path{?, chunk_cache_size={bytes}?})  # once, before the loop"},
        {LIBRARY_HDF5_C, "{?H5Pset_cache(fapl, 0, {slots}, {bytes}, 0.75);\n?}"
                         "file = H5Fopen(path, H5F_ACC_RDONLY, fapl); /* once, before the loop */"},
        {LIBRARY_HDF5_FORTRAN,
         "{?call h5pset_cache_f(fapl, 0, {slots}_size_t, {bytes}_size_t, 0.75, status)\n?}"
         "call h5fopen_f(path, H5F_ACC_RDONLY_F, file, status, fapl) ! once, before the loop"},
        {LIBRARY_NETCDF_C,
         "{?status = nc_set_chunk_cache({bytes}, {slots}, 0.75);\n?}"
         "status = nc_open(path, NC_NOWRITE, &ncid); /* once, before the loop */"},
        {LIBRARY_NETCDF_FORTRAN, "status = nf90_open(path, NF90_NOWRITE, ncid"
                                 "{?, cache_size={bytes}?}) ! once, before the loop"}),
    .zarr_snippets =
        SNIPPETS({LIBRARY_ZARR, "z = zarr.open(path, mode={mode})  # once, before the loop"},
                 {LIBRARY_XARRAY, "ds = xr.open_zarr(path)  # once, before the loop"}),
};

const Cure keep_writing_cure = {
    .sentence = "Keep it open, and flush it where a crash must lose nothing.",
    .action = "keep-open",
    .title = "Keep {files} open while writing",
    .place = AT_OPENING,
    .settles = "keep-open enlarge-cache",
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "f = h5py.File(path, \"a\")  # once, before the loop\nf.flush()"},
        {LIBRARY_NETCDF4_PYTHON,
         "f = netCDF4.Dataset(path, \"a\")  # once, before the loop\nf.sync()"},
        {LIBRARY_PANDAS,
         "store = pd.HDFStore(path)  # once, before the loop\nstore.append(key, frame)"},
        {LIBRARY_PYTABLES, "f = tables.open_file(path, \"a\")  # once, before the loop\nf.flush()"},
        {LIBRARY_HDF5_C, "H5Fflush(file, H5F_SCOPE_LOCAL); /* in place of closing and opening */"},
        {LIBRARY_HDF5_FORTRAN,
         "call h5fflush_f(file, H5F_SCOPE_LOCAL_F, status) ! in place of closing and opening"},
        {LIBRARY_NETCDF_C, "status = nc_sync(ncid); /* in place of closing and opening */"},
        {LIBRARY_NETCDF_FORTRAN, "status = nf90_sync(ncid) ! in place of closing and opening"}),
};

const Cure keep_dataset_open_cure = {
    .sentence = "Look it up once and keep the handle" WITH_CACHE,
    .action = "keep-open",
    .title = "Keep {objects} open",
    .place = AT_LOOKUP,
    .settles = "enlarge-cache rechunk",
    .sizes_cache = true,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "{?f = h5py.File(path, rdcc_nbytes={bytes}, rdcc_nslots={slots})\n?}"
                       "x = f[{quoted}]  # once, before the loop; then x[i]"},
        {LIBRARY_PYTABLES, "x = f.get_node({absolute})  # once, before the loop"},
        {LIBRARY_HDF5_C, "{?H5Pset_chunk_cache(dapl, {slots}, {bytes}, 0.75);\n?}"
                         "dataset = H5Dopen2(file, {absolute}, dapl); /* once, before the loop */"},
        {LIBRARY_HDF5_FORTRAN,
         "{?call h5pset_chunk_cache_f(dapl, {slots}_size_t, {bytes}_size_t, 0.75, status)\n?}"
         "call h5dopen_f(file, {absolute}, dataset, status, dapl) ! once, before the loop"}),
    .zarr_snippets = SNIPPETS({LIBRARY_ZARR, "z = group[{quoted}]  # once, before the loop"}),
};
