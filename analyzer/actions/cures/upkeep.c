/* skip-index, and batch-calls for metadata: keep headers and indexes up to date once, not always.
 */
#include "actions/cure.h"

const Cure skip_index_cure = {
    .sentence = "Write it without indexes.{?{flagged} Build them once, after the last write.?}",
    .action = "skip-index",
    .title = "Do not index {objects} while writing",
    .place = AT_WRITES,
    .snippets = SNIPPETS(
        {LIBRARY_PANDAS, "store.append(key, frame, index=False)  # to_hdf takes it too"
                         "{?{flagged}\nstore.create_table_index(key)  # once, after the loop?}"},
        {LIBRARY_PYTABLES,
         "table.autoindex = False\ntable.reindex_dirty()  # once, after the loop"}),
};

const Cure define_first_cure = {
    .sentence =
        "Define all variables and attributes in one go, before any values, or leave room in "
        "the header. netCDF-4 needs neither.",
    .action = "batch-calls",
    .title = "Do not grow the header of {files} piece by piece",
    .place = AT_OPENING,
    .settles = "*",
    .snippets = SNIPPETS(
        {LIBRARY_NETCDF4_PYTHON, "f.room = \" \" * 65536  # before the first variable\n"
                                 "del f.room  # after it"},
        {LIBRARY_XARRAY, "ds.to_netcdf(path, format=\"NETCDF4\")"},
        {LIBRARY_NETCDF_C, "status = nc__enddef(ncid, 65536, 4, 0, 4); /* the first time */"},
        {LIBRARY_NETCDF_FORTRAN, "status = nf90_enddef(ncid, h_minfree=65536) ! the first time"},
        {LIBRARY_NCO, "ncks --hdr_pad=65536 in.nc out.nc"}),
};

const Cure update_once_cure = {
    .sentence = "{?{flagged}Append many at a time, or create the arrays at their full size.?}"
                "{?{unflagged}Set all attributes in one call.?}",
    .action = "batch-calls",
    .title = "{?{flagged}Append to {files} less often?}{?{unflagged}Set the attributes of {files} "
             "at once?}",
    .place = AT_WRITES,
    .zarr_snippets = SNIPPETS(
        {LIBRARY_ZARR, "{?{flagged}z.append(np.concatenate(parts))?}"
                       "{?{unflagged}z.update_attributes(attributes)  # a dict?}"},
        {LIBRARY_XARRAY,
         "{?{flagged}xr.concat(datasets, dimension).to_zarr(path, append_dim=dimension)?}"}),
};
