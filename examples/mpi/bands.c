/* Two steps of a workflow in parallel HDF5. In `bands write`, each rank writes its band of rows of
 * two fields. In `bands sum`, any number of ranks add up one of them by columns. */
#include <hdf5.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 512

static int rank, ranks;
static double values[SIDE * SIDE];

/* HDF5 has already said what went wrong. */
static hid_t check(hid_t result)
{
    if (result < 0)
        MPI_Abort(MPI_COMM_WORLD, 1);
    return result;
}

/* This rank's share of a field, cut along `axis`. */
static hid_t select_band(int axis)
{
    hsize_t start[2] = {0, 0}, count[2] = {SIDE, SIDE};
    hid_t band = check(H5Screate_simple(2, count, NULL));
    start[axis] = SIDE * rank / ranks;
    count[axis] = SIDE * (rank + 1) / ranks - start[axis];
    check(H5Sselect_hyperslab(band, H5S_SELECT_SET, start, NULL, count, NULL));
    return band;
}

static void write_field(hid_t file, const char *name, double scale, hid_t collective)
{
    hid_t band = select_band(0);
    hid_t field = check(
        H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, band, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    for (int i = 0; i < SIDE * SIDE; i++)
        values[i] = scale * (rank + i % 7);
    check(H5Dwrite(field, H5T_NATIVE_DOUBLE, H5S_BLOCK, band, collective, values));
    H5Dclose(field);
    H5Sclose(band);
}

static void sum_field(hid_t file, const char *name, hid_t collective)
{
    hid_t band = select_band(1), field = check(H5Dopen2(file, name, H5P_DEFAULT));
    check(H5Dread(field, H5T_NATIVE_DOUBLE, H5S_BLOCK, band, collective, values));
    double share = 0, total = 0;
    for (hssize_t i = H5Sget_select_npoints(band); i > 0; i--)
        share += values[i - 1];
    MPI_Reduce(&share, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("The %s adds up to %g.\n", name, total);
    H5Dclose(field);
    H5Sclose(band);
}

int main(int argc, char **argv)
{
    if (argc != 2 || (strcmp(argv[1], "write") != 0 && strcmp(argv[1], "sum") != 0)) {
        fputs("usage: mpiexec bands write|sum\n", stderr);
        return 2;
    }
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    hid_t shared = H5Pcreate(H5P_FILE_ACCESS), collective = H5Pcreate(H5P_DATASET_XFER), file;
    check(H5Pset_fapl_mpio(shared, MPI_COMM_WORLD, MPI_INFO_NULL));
    check(H5Pset_dxpl_mpio(collective, H5FD_MPIO_COLLECTIVE));

    if (strcmp(argv[1], "write") == 0) {
        file = check(H5Fcreate("fields.h5", H5F_ACC_TRUNC, H5P_DEFAULT, shared));
        write_field(file, "density", 1, collective);
        write_field(file, "pressure", 0.5, collective);
    } else {
        file = check(H5Fopen("fields.h5", H5F_ACC_RDONLY, shared));
        sum_field(file, "density", collective);
    }
    check(H5Fclose(file));
    H5Pclose(collective);
    H5Pclose(shared);
    MPI_Finalize();
    return 0;
}
