/* skip-fill: fill values are written, and then overwritten. */
#include "actions/cure.h"

const Cure skip_fill_cure = {
    .sentence = "Turn filling off. Whatever is then left unwritten holds arbitrary values.",
    .action = "skip-fill",
    .title = "Do not pre-fill {objects}",
    .place = AT_CREATION,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY,
         "x = f.create_dataset({quoted}, values.shape, values.dtype, fill_time=\"never\")"},
        {LIBRARY_NETCDF4_PYTHON, "f.set_fill_off()  # before createVariable"},
        {LIBRARY_HDF5_C, "H5Pset_fill_time(dcpl, H5D_FILL_TIME_NEVER);"},
        {LIBRARY_HDF5_FORTRAN, "call h5pset_fill_time_f(dcpl, H5D_FILL_TIME_NEVER_F, status)"},
        {LIBRARY_NETCDF_C, "status = nc_set_fill(ncid, NC_NOFILL, NULL); /* before nc_def_var */"},
        {LIBRARY_NETCDF_FORTRAN,
         "status = nf90_set_fill(ncid, NF90_NOFILL, old_mode) ! before nf90_def_var"}),
};
