/* parallel-writers: workers that wait for one process, one file or one library. */
#include "actions/cure.h"

const Cure file_for_each_cure = {
    .sentence = "Let each worker write a file of its own, and join the files with a virtual "
                "dataset. Under MPI, write one file collectively.",
    .action = "parallel-writers",
    .title = "Let the workers write {files} in parallel",
    .place = AT_WRITES,
    .snippets = SNIPPETS({LIBRARY_XARRAY, "ds.to_zarr(folder)  # or this: Zarr needs no lock"}),
    .in_run_time = true,
};

const Cure access_directly_cure = {
    .sentence = "Let the threads use pread and pwrite on {text}, at the offsets that "
                "`dayu-analyze blocks` lists, or use processes.",
    .action = "parallel-writers",
    .title = "Take the threads of {steps} out of HDF5's queue",
    .place = AT_CALLS,
    .in_run_time = true,
};

const Cure use_processes_cure = {
    .sentence = "Use processes instead of threads, or store the data so that `dayu-analyze "
                "blocks` finds direct access safe.",
    .action = "parallel-writers",
    .title = "Use processes in {steps}",
    .place = AT_CALLS,
    .in_run_time = true,
};
