/* stripe-file and align-writes: fit a shared file to Lustre. */
#include "actions/cure.h"

const Cure more_stripes_cure = {
    .sentence =
        "Give it {count} stripes: run `lfs setstripe -c {count}` on its folder before it is "
        "made, or `lfs migrate -c {count}` on a file that exists.",
    .action = "stripe-file",
    .title = "Spread {files} over more storage targets",
    .place = AT_OPENING,
};

const Cure align_writes_cure = {
    .sentence = "Start large datasets at a stripe, and make each rank's block or chunk a multiple "
                "of {size}. Or write collectively, and leave it to MPI-IO.",
    .action = "align-writes",
    .title = "Give each stripe of {files} one writer",
    .place = AT_OPENING,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "f = h5py.File(path, \"w\", driver=\"mpio\", comm=comm,\n"
                       "              alignment_threshold={bytes}, alignment_interval={bytes})"},
        {LIBRARY_HDF5_C, "H5Pset_alignment(access, {bytes}, {bytes}); /* before H5Fcreate */"},
        {LIBRARY_HDF5_FORTRAN,
         "call h5pset_alignment_f(access, {bytes}_hsize_t, {bytes}_hsize_t, status)"}),
};
