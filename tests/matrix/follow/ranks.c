/* Usage: ranks PART... See check_mpi_snippets.py. */
#include <assert.h>
#include <hdf5.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { rows = 4096, columns = 128 };

static int rank, ranks, elements;
static hid_t access, file, dataset, type, memory, space;
static hsize_t start[2], stride[2], count[2];
static double values[rows * columns];

static double value_at(int i)
{
    hsize_t place = (start[0] + i / count[1] * stride[0]) * columns + start[1] + i % count[1];
    return (double)place;
}

static void take(hsize_t row, hsize_t height, hsize_t step, hsize_t column, hsize_t width)
{
    start[0] = row, count[0] = height, stride[0] = step;
    start[1] = column, count[1] = width, stride[1] = 1;
    elements = (int)(height * width);
    memory = H5Screate_simple(2, count, NULL);
    space = H5Screate_simple(2, (hsize_t[]){rows, columns}, NULL);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, stride, count, NULL);
    for (int i = 0; i < elements; i++)
        values[i] = value_at(i);
}

static void create(const char *name, hid_t stored)
{
    file = H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    dataset = H5Dcreate2(file, "x", stored, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

static void open_input(const char *name)
{
    file = H5Fopen(name, H5F_ACC_RDONLY, access);
    dataset = H5Dopen2(file, "x", H5P_DEFAULT);
    memset(values, 0, sizeof values);
}

static void finish(void)
{
    assert(values[elements - 1] == value_at(elements - 1));
    H5Dclose(dataset);
    H5Fclose(file);
}

static void writes(void)
{
    take(0, rows, 1, 64 * rank, 64);
    create("columns.h5", type);
    {
        // <columns.h5
        H5Dwrite(dataset, type, memory, space, H5P_DEFAULT, values);
        // >
    }
    finish();

    create("converted.h5", H5T_NATIVE_FLOAT);
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    // <converted.h5
    // >
    H5Dwrite(dataset, type, memory, space, transfer, values);
    finish();

    take(rank, rows / 2, 2, 0, columns);
    create("rows.h5", type);
    {
        // <rows.h5
        for (hsize_t i = 0; i < rows / 2; i++) {
            H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){2 * i + rank, 0}, NULL,
                                (hsize_t[]){1, columns}, NULL);
            H5Dwrite(dataset, type, H5S_BLOCK, space, H5P_DEFAULT, values + i * columns);
        }
        // >
    }
    finish();
}

static void reads(void)
{
    take(0, rows, 1, 64 * rank, 64);
    open_input("halves.h5");
    // <halves.h5
    H5Dread(dataset, type, memory, space, H5P_DEFAULT, values);
    // >
    finish();

    MPI_Datatype mpi_type = MPI_DOUBLE;
    take(0, rows, 1, 0, columns);
    open_input("whole.h5");
    // <whole.h5
    H5Dread(dataset, type, memory, space, H5P_DEFAULT, values);
    // >
    finish();

    // <stations.h5
    // >
    file = H5Fopen("stations.h5", H5F_ACC_RDONLY, access);
    for (int i = 0; i < 100; i++) {
        char name[32];
        snprintf(name, sizeof name, "station%d/samples", i);
        H5Dclose(H5Dopen2(file, name, H5P_DEFAULT));
    }
    H5Fclose(file);
}

static void gathered(void)
{
    take(rows / 2 * rank, rows / 2, 1, 0, columns);
    create("gathered.h5", type);
    // <gathered.h5
    take(0, rows, 1, 0, columns);
    if (rank == 0)
        H5Dwrite(dataset, type, memory, space, H5P_DEFAULT, values);
    // >
    finish();
}

static void lopsided(void)
{
    take(rows / 2 * rank, rows / 2, 1, 0, columns);
    create("lopsided.h5", type);
    // <lopsided.h5
    take(4000 * rank, rank ? rows - 4000 : 4000, 1, 0, columns);
    // >
    H5Dwrite(dataset, type, memory, space, H5P_DEFAULT, values);
    finish();
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    type = H5T_NATIVE_DOUBLE;
    for (int i = 1; i < argc; i++) {
        access = H5Pcreate(H5P_FILE_ACCESS);
        H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
        if (strcmp(argv[i], "transfers") == 0)
            writes(), reads();
        else
            strcmp(argv[i], "gathered") == 0 ? gathered() : lopsided();
    }
    MPI_Finalize();
    return 0;
}
