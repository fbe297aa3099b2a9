/* use-collective: let MPI-IO join the ranks' pieces. tests/matrix/check_mpi_snippets.py runs the
 * code of this and of the other cures for MPI. */
#include "actions/cure.h"
#include "actions/cures/mpi_code.h"

/* h5py's x[...] reads independently, whatever `collective` says. */
#define H5PY_COLLECTIVE(values)                                                                    \
    "{?{reading}part = np.s_{slices}\n"                                                            \
    "values = np.empty(np.broadcast_to(0, x.shape)[part].shape, x.dtype)\n?}"                      \
    "with x.collective:\n"                                                                         \
    "    {?{reading}x.read_direct(values, part)?}{?{writing}x{slices} = " values "?}"

/* h5py's x[...] makes no call for an empty selection. */
#define H5PY_IDLE(condition, call)                                                                 \
    "{?" condition "\n# On the ranks that move nothing, here {count}, instead:\n"                  \
    "transfer = h5py.h5p.create(h5py.h5p.DATASET_XFER)\n"                                          \
    "transfer.set_dxpl_mpio(h5py.h5fd.MPIO_COLLECTIVE)\n"                                          \
    "none = x.id.get_space()\n"                                                                    \
    "none.select_none()\n"                                                                         \
    "x.id." call "(none, none, np.empty(1, x.dtype), dxpl=transfer)?}"

/* clang-format off */
#define BATCH "{?{flagged}Move each rank's whole share in one call, with a strided selection. ?}"

/* The arguments are the lines that open the file. */
#define COLLECTIVELY(h5py, c, fortran) \
    .action = "use-collective", .place = AT_CALLS, .settles = SERIAL_CURES, .is_distinct = true, \
    .snippets = SNIPPETS( \
        {LIBRARY_H5PY, h5py H5PY_COLLECTIVE("values") \
         H5PY_IDLE("{reading}", "read") H5PY_IDLE("{writing}", "write")}, \
        {LIBRARY_HDF5_C, c C_COLLECTIVE \
         "{?{flagged}H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, count, NULL);\n?}" \
         "{?{reading}H5Dread?}{?{writing}H5Dwrite?}(dataset, type, memory, space, transfer, " \
         "values);"}, \
        {LIBRARY_HDF5_FORTRAN, fortran FORTRAN_COLLECTIVE \
         "{?{flagged}call h5sselect_hyperslab_f(space, H5S_SELECT_SET_F, start, count, status, " \
         "stride)\n?}" \
         "call {?{reading}h5dread_f?}{?{writing}h5dwrite_f?}(dataset, type, values, count, " \
         "status, memory, space, transfer)"}, \
        {LIBRARY_NETCDF4_PYTHON, \
         "x.set_collective(True)\n{?{reading}values = x{slices}?}{?{writing}x{slices} = values?}"}, \
        {LIBRARY_NETCDF_C, "status = nc_var_par_access(ncid, varid, NC_COLLECTIVE);"}, \
        {LIBRARY_NETCDF_FORTRAN, "status = nf90_var_par_access(ncid, varid, nf90_collective)"})
/* clang-format on */

const Cure use_collective_cure = {
    .sentence = BATCH "Make the transfer collective, so that MPI-IO joins the ranks' pieces. Every "
                      "rank must then make the call, equally often.{? Those that move nothing, "
                      "here {count}, must make it with an empty selection, or the others hang.?}",
    .title = "{?{reading}Read?}{?{writing}Write?} {objects} collectively",
    COLLECTIVELY("", "", ""),
};

const Cure open_together_cure = {
    .sentence = BATCH "Each rank opens the file alone, so MPI-IO cannot join their pieces. Open it "
                      "with a communicator that holds them all, and make the transfer collective. "
                      "Every rank must then make both calls, equally often.",
    .title = "{?{reading}Read?}{?{writing}Write?} {objects} collectively, through one communicator",
    COLLECTIVELY("# Open the file with driver=\"mpio\", comm=MPI.COMM_WORLD.\n",
                 C_MPIO " /* before H5Fopen */\n", FORTRAN_MPIO " ! before h5fopen_f\n"),
};

/* clang-format off */
#define FELL_BACK \
    .action = "use-collective", .place = AT_CALLS, .settles = SERIAL_CURES, .is_distinct = true, \
    .title = "Keep the {?{reading}reads?}{?{writing}writes?} of {objects} collective"

#define BUFFERS \
    {LIBRARY_HDF5_C, "{?H5Pset_buffer(transfer, {bytes}, NULL, NULL);?}"}, \
    {LIBRARY_HDF5_FORTRAN, "{?call h5pset_buffer_f(transfer, {bytes}_hsize_t, status)?}"}
/* clang-format on */

#define OR_BUFFER "{?, or give HDF5 a buffer of {size}, which holds a whole call?}."

const Cure convert_first_cure = {
    .sentence = "Hand HDF5 the values in the file's own type" OR_BUFFER,
    .snippets = SNIPPETS({LIBRARY_H5PY, H5PY_COLLECTIVE("values.astype(x.dtype)")}, BUFFERS),
    FELL_BACK,
};

const Cure drop_transform_cure = {
    .sentence = "Compute the transform in the program, without H5Pset_data_transform" OR_BUFFER,
    .snippets = SNIPPETS(BUFFERS),
    FELL_BACK,
};

const Cure allow_collective_cure = {
    .sentence = "Unset HDF5_MPI_OPT_TYPES in the job's environment.",
    FELL_BACK,
};

const Cure plain_layout_cure = {
    .sentence = "Store it as a contiguous or a chunked dataset.",
    FELL_BACK,
};

const Cure default_transfer_cure = {
    .sentence = "Leave H5Pset_dxpl_mpio_collective_opt and H5Pset_dxpl_mpio_chunk_opt at their "
                "defaults.",
    FELL_BACK,
};

const Cure ask_cause_cure = {
    .sentence = "Call H5Pget_mpio_no_collective_cause after the transfer, and remove that cause.",
    FELL_BACK,
};
