/* read-and-broadcast and collective-metadata: one rank fetches what all need. */
#include "actions/cure.h"
#include "actions/cures/mpi_code.h"

const Cure broadcast_cure = {
    .sentence = "Read {them} on one rank, and send the values to the others.",
    .action = "read-and-broadcast",
    .title = "Read {objects} on one rank, and broadcast",
    .place = AT_READS,
    .settles = "use-collective",
    .snippets = SNIPPETS(
        {LIBRARY_H5PY, "values = x[...] if rank == 0 else np.empty(x.shape, x.dtype){?{flagged}  # "
                       "only the part that all need?}\n"
                       "comm.Bcast(values)"},
        {LIBRARY_HDF5_C, "if (rank == 0)\n"
                         "    H5Dread(dataset, type, memory, space, H5P_DEFAULT, values);\n"
                         "MPI_Bcast(values, elements, mpi_type, 0, MPI_COMM_WORLD);"},
        {LIBRARY_HDF5_FORTRAN,
         "if (rank == 0) call h5dread_f(dataset, type, values, count, status, memory, space)\n"
         "call MPI_Bcast(values, size(values), mpi_type, 0, MPI_COMM_WORLD, status)"}),
};

static void say_metadata(const Phrase *phrase, GString *text)
{
    phrase_fill(phrase,
                phrase->library == LIBRARY_H5PY
                    ? "h5py cannot make metadata reads collective. Look the objects up on one "
                      "rank, and send the others what they need."
                    : "{?{flagged}Open the file on all ranks through MPI-IO. ?}Make metadata reads "
                      "collective: one rank then reads for all. Every rank must open the same "
                      "objects in the same order.",
                text);
}

const Cure collective_metadata_cure = {
    .say = say_metadata,
    .action = "collective-metadata",
    .title = "Read the metadata of {files} once for all ranks",
    .place = AT_OPENING,
    .snippets = SNIPPETS(
        {LIBRARY_H5PY,
         "facts = comm.bcast(look_up(f) if rank == 0 else None)  # shapes, attributes"},
        {LIBRARY_HDF5_C,
         "{?{flagged}" C_MPIO "\n?}H5Pset_all_coll_metadata_ops(access, 1); /* before H5Fopen */"},
        {LIBRARY_HDF5_FORTRAN,
         "{?{flagged}" FORTRAN_MPIO
         "\n?}call h5pset_all_coll_metadata_ops_f(access, .true., status) ! before h5fopen_f"}),
};
