/* What the cures for MPI share. */
#ifndef DAYU_ACTIONS_CURES_MPI_CODE_H
#define DAYU_ACTIONS_CURES_MPI_CODE_H

/* Kinds of action for a single process, which miss the point where ranks are the cause. */
#define SERIAL_CURES "batch-calls read-whole enlarge-cache native-type"

#define C_COLLECTIVE                                                                               \
    "hid_t transfer = H5Pcreate(H5P_DATASET_XFER);\n"                                              \
    "H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);\n"

#define FORTRAN_COLLECTIVE                                                                         \
    "call h5pcreate_f(H5P_DATASET_XFER_F, transfer, status)\n"                                     \
    "call h5pset_dxpl_mpio_f(transfer, H5FD_MPIO_COLLECTIVE_F, status)\n"

#define C_MPIO "H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);"
#define FORTRAN_MPIO "call h5pset_fapl_mpio_f(access, MPI_COMM_WORLD, MPI_INFO_NULL, status)"

#endif
