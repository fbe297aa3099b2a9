/* change-filter: compressing or unpacking takes most of the time. */
#include "actions/cure.h"

const Cure lighter_filter_cure = {
    .sentence = "Use a lighter filter{? than {text}?}. The file may grow.",
    .action = "change-filter",
    .title = "Compress {objects} more lightly",
    .place = AT_CREATION,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "f.create_dataset({quoted}, data=values, compression=\"lzf\")"
                       "  # other libraries need a plugin for it"},
        {LIBRARY_NETCDF4_PYTHON,
         "f.createVariable({quoted}, values.dtype, dimensions, compression=\"zlib\", complevel=1)"},
        {LIBRARY_XARRAY,
         "ds.to_netcdf(path, encoding={{variable}: {\"zlib\": True, \"complevel\": 1}})"},
        {LIBRARY_PANDAS, "frame.to_hdf(path, key=key, complib=\"blosc:lz4\", complevel=1)"},
        {LIBRARY_PYTABLES, "filters = tables.Filters(complib=\"blosc:lz4\", complevel=1)"},
        {LIBRARY_HDF5_C, "H5Pset_deflate(dcpl, 1);"},
        {LIBRARY_HDF5_FORTRAN, "call h5pset_deflate_f(dcpl, 1, status)"},
        {LIBRARY_NETCDF_C, "status = nc_def_var_deflate(ncid, varid, 1, 1, 1);"},
        {LIBRARY_NETCDF_FORTRAN, "status = nf90_def_var_deflate(ncid, varid, 1, 1, 1)"},
        {LIBRARY_CDO, "cdo -z zip_1 copy in.nc out.nc"}, {LIBRARY_NCO, "ncks -L 1 in.nc out.nc"},
        {LIBRARY_HDF5_TOOLS, "h5repack -f {absolute}:GZIP=1 {path} new.h5"},
        {LIBRARY_NETCDF_TOOLS, "nccopy -d 1 {path} new.nc"}),
    .zarr_snippets =
        SNIPPETS({LIBRARY_ZARR, "z = zarr.create_array(path, data=values, "
                                "compressors=zarr.codecs.BloscCodec(cname=\"lz4\"))"},
                 {LIBRARY_XARRAY, "ds.to_zarr(path, encoding={{variable}: "
                                  "{\"compressors\": zarr.codecs.BloscCodec(cname=\"lz4\")}})"}),
};

const Cure no_filter_cure = {
    .sentence = "Store {them} uncompressed{?, which takes {size} more?}.",
    .action = "change-filter",
    .title = "Do not compress {objects}",
    .place = AT_CREATION,
    .snippets =
        SNIPPETS({LIBRARY_H5PY, "f.create_dataset({quoted}, data=values, compression=None)"},
                 {LIBRARY_NETCDF4_PYTHON,
                  "f.createVariable({quoted}, values.dtype, dimensions, compression=None)"},
                 {LIBRARY_XARRAY, "ds.to_netcdf(path, encoding={{variable}: {\"zlib\": False}})"},
                 {LIBRARY_PANDAS, "frame.to_hdf(path, key=key, complevel=0)"},
                 {LIBRARY_NCO, "ncks -L 0 in.nc out.nc"},
                 {LIBRARY_HDF5_TOOLS, "h5repack -f {absolute}:NONE {path} new.h5"},
                 {LIBRARY_NETCDF_TOOLS, "nccopy -d 0 {path} new.nc"}),
    .zarr_snippets = SNIPPETS(
        {LIBRARY_ZARR, "z = zarr.create_array(path, data=values, compressors=None)"},
        {LIBRARY_XARRAY, "ds.to_zarr(path, encoding={{variable}: {\"compressors\": None}})"}),
};
