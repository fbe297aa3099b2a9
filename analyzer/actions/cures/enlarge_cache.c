/* enlarge-cache: chunks leave the cache before their next use. */
#include "actions/cure.h"

const Cure enlarge_cache_cure = {
    .sentence = "Open {them} with a chunk cache of {size}{? in {number} slots?}"
                "{?, which still moves {left}?}.",
    .action = "enlarge-cache",
    .title = "Give {objects} a chunk cache of {size}",
    .place = AT_OPENING,
    .settles = "rechunk change-filter",
    .sizes_cache = true,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "f = h5py.File(path, {mode}, rdcc_nbytes={bytes}{?, rdcc_nslots={count}?})"},
        {LIBRARY_NETCDF4_PYTHON, "f[{quoted}].set_var_chunk_cache({bytes}{?, {count}?})"},
        {LIBRARY_XARRAY, "netCDF4.set_chunk_cache({bytes}{?, {count}?})  # before xarray opens it"},
        {LIBRARY_PANDAS, "store = pd.HDFStore(path, {mode}, chunk_cache_size={bytes}"
                         "{?, chunk_cache_nelmts={count}?})"},
        {LIBRARY_PYTABLES, "f = tables.open_file(path, {mode}, chunk_cache_size={bytes}"
                           "{?, chunk_cache_nelmts={count}?})"},
        {LIBRARY_HDF5_C, "H5Pset_chunk_cache(dapl, {slots}, {bytes}, 0.75);\n"
                         "dataset = H5Dopen2(file, {absolute}, dapl);"},
        {LIBRARY_HDF5_FORTRAN,
         "call h5pset_chunk_cache_f(dapl, {slots}_size_t, {bytes}_size_t, 0.75, status)\n"
         "call h5dopen_f(file, {absolute}, dataset, status, dapl)"},
        {LIBRARY_NETCDF_C, "status = nc_set_var_chunk_cache(ncid, varid, {bytes}, {slots}, 0.75);"},
        {LIBRARY_NETCDF_FORTRAN,
         "status = nf90_open(path, NF90_NOWRITE, ncid, cache_size={bytes}, cache_nelems={slots})"},
        {LIBRARY_CDO, "export CDI_CHUNK_CACHE={bytes}"},
        {LIBRARY_NCO, "ncks --cnk_csh={bytes} in.nc out.nc"},
        {LIBRARY_NETCDF_TOOLS, "nccopy -h {bytes} -e {slots} in.nc out.nc"}),
};
