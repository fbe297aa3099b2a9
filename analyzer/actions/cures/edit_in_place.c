/* edit-in-place: do not copy a file to change a part of it. */
#include "actions/commands.h"
#include "actions/cure.h"

static void say_edit(const Phrase *phrase, GString *text)
{
    /* With -O in place of -A, that flag would have NCO overwrite its own input. */
    bool is_nco = phrase->library == LIBRARY_NCO;
    g_string_append(text, !is_nco ? "Open it for appending, and write only what changes."
                          : phrase->advice->flags ? "Add --no_tmp_fl."
                                                  : "Write what changes to a small file, and add "
                                                    "that with `ncks --no_tmp_fl -A`.");
    g_string_append(text, " A crash may then leave it damaged.");
}

const Cure edit_in_place_cure = {
    .say = say_edit,
    .write = command_append_in_place,
    .action = "edit-in-place",
    .title = "Change {files} in place",
    .place = AT_OPENING,
    .snippets =
        SNIPPETS({LIBRARY_H5PY, "f = h5py.File(path, \"r+\"){?\nf[{quoted}] = values?}"},
                 {LIBRARY_NETCDF4_PYTHON, "f = netCDF4.Dataset(path, \"a\")"},
                 {LIBRARY_XARRAY, "{?ds[[{variable}]].to_netcdf(path, mode=\"a\")?}"},
                 {LIBRARY_PANDAS, "frame.to_hdf(path, key=key, mode=\"a\")"},
                 {LIBRARY_PYTABLES, "f = tables.open_file(path, \"a\")"},
                 {LIBRARY_HDF5_C, "file = H5Fopen(path, H5F_ACC_RDWR, fapl);"},
                 {LIBRARY_HDF5_FORTRAN, "call h5fopen_f(path, H5F_ACC_RDWR_F, file, status)"},
                 {LIBRARY_NETCDF_C, "status = nc_open(path, NC_WRITE, &ncid);"},
                 {LIBRARY_NETCDF_FORTRAN, "status = nf90_open(path, NF90_WRITE, ncid)"}),
    .zarr_snippets = SNIPPETS({LIBRARY_ZARR, "z = zarr.open(path, mode=\"r+\")"},
                              {LIBRARY_XARRAY, "{?ds[[{variable}]].to_zarr(path, mode=\"a\")?}"}),
};
