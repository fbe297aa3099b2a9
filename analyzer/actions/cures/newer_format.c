/* newer-format: the old file format searches attributes and names one by one. */
#include "actions/cure.h"

const Cure newer_format_cure = {
    .sentence = "Create the file in the format of HDF5 1.10 or later, which indexes them. HDF5 1.8 "
                "cannot read that.",
    .action = "newer-format",
    .title = "Write {files} in the newer HDF5 format",
    .place = AT_CREATION,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "f = h5py.File(path, \"w\", libver=(\"v110\", \"latest\"))"},
        {LIBRARY_HDF5_C, "H5Pset_libver_bounds(fapl, H5F_LIBVER_V110, H5F_LIBVER_LATEST);"},
        {LIBRARY_HDF5_FORTRAN,
         "call h5pset_libver_bounds_f(fapl, H5F_LIBVER_V110_F, H5F_LIBVER_LATEST_F, status)"},
        {LIBRARY_HDF5_TOOLS, "h5repack --latest {path} new.h5"}),
};
