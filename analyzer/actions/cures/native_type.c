/* native-type: HDF5 converts values one by one. */
#include "actions/cure.h"

const Cure native_type_cure = {
    .sentence = "Read {them} in the stored type{? ({text})?}, and convert in memory afterwards.",
    .action = "native-type",
    .title = "Read {objects} without conversion",
    .place = AT_READS,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "values = x[i].astype(wanted)  # NumPy converts, not HDF5"},
        {LIBRARY_HDF5_C,
         "type = H5Dget_type(dataset); /* as the memory type; swap bytes yourself */\n"
         "H5Dread(dataset, type, H5S_BLOCK, space, H5P_DEFAULT, values);"},
        {LIBRARY_HDF5_FORTRAN, "call h5dget_type_f(dataset, type, status) ! as the memory type"},
        {LIBRARY_NETCDF_C,
         "status = nc_get_vara(ncid, varid, start, count, values); /* untyped */"}),
};

const Cure write_native_cure = {
    .sentence =
        "Convert to the stored type{? ({text})?} before writing, or store the type that the "
        "program holds.",
    .action = "native-type",
    .title = "Write {objects} without conversion",
    .place = AT_WRITES,
    .snippets =
        SNIPPETS({LIBRARY_H5PY, "x[...] = values.astype(x.dtype)  # NumPy converts, not HDF5"},
                 {LIBRARY_NETCDF4_PYTHON,
                  "x = f.createVariable({quoted}, values.dtype, dimensions, endian=\"native\")"},
                 {LIBRARY_NETCDF_C, "status = nc_def_var_endian(ncid, varid, NC_ENDIAN_NATIVE);"}),
};
