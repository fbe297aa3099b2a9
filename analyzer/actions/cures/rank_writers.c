/* parallel-writers and balance-writers under MPI: every rank writes an equal part of one file. */
#include "actions/cure.h"
#include "actions/cures/mpi_code.h"

static const Snippet shared_writes[] = {
    {LIBRARY_H5PY,
     "with h5py.File(path, \"w\", driver=\"mpio\", comm=comm) as f:  # on every rank\n"
     "    x = f.create_dataset({quoted}, shape, values.dtype)\n"
     "    x[first:first + len(values)] = values"},
    {LIBRARY_HDF5_C,
     C_MPIO " /* then H5Fcreate on every rank */\n"
            "H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL); /* its own part "
            "*/\n" C_COLLECTIVE "H5Dwrite(dataset, type, memory, space, transfer, values);"},
    {LIBRARY_HDF5_FORTRAN,
     FORTRAN_MPIO " ! then h5fcreate_f on every rank\n"
                  "call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, start, count, status) ! its "
                  "own part\n" FORTRAN_COLLECTIVE
                  "call h5dwrite_f(dataset, type, values, count, status, memory, space, transfer)"},
    {0},
};

const Cure write_from_ranks_cure = {
    .sentence = "Do not gather the values. Open the file on all ranks through MPI-IO, and let each "
                "write its own part.",
    .action = "parallel-writers",
    .title = "Write {objects} from all ranks",
    .place = AT_WRITES,
    .in_run_time = true,
    .snippets = shared_writes,
};

const Cure share_file_cure = {
    .sentence = "Let every rank write its part straight into {file}, through MPI-IO, and drop the "
                "ranks' own files and the merge.",
    .action = "parallel-writers",
    .title = "Write {file} from all ranks, not a file for each and a merge",
    .place = AT_WRITES,
    .settles = "*",
    .in_run_time = true,
    .snippets = shared_writes,
};

const Cure balance_ranks_cure = {
    .sentence = "Divide the values evenly, about {size} to a rank, before they are written.",
    .action = "balance-writers",
    .title = "Spread the writes of {objects} evenly over the ranks",
    .place = AT_WRITES,
    .in_run_time = true,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "first, end = (len(x) * r // comm.size for r in (rank, rank + 1))\n"
                       "x[first:end] = values"},
        {LIBRARY_HDF5_C, "start[0] = rows * rank / ranks;\n"
                         "count[0] = rows * (rank + 1) / ranks - start[0];\n"
                         "H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, count, NULL);"},
        {LIBRARY_HDF5_FORTRAN,
         "start(size(start)) = rows * rank / ranks\n"
         "count(size(count)) = rows * (rank + 1) / ranks - start(size(start))\n"
         "call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, start, count, status)"}),
};
