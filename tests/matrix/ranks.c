/* Usage: ranks MODE [FILE]. Each rank writes ROWS rows of "x" and reads the next rank's. Every
 * value is its writer's rank plus one, so the file's bytes tell whose they are. */
#include "../vol/programs/cases.h"

#include <mpi.h>

#define ROWS 8
#define COLUMNS 1000

static int rank, ranks;
static const char *mode;

static int is(const char *name)
{
    return strcmp(mode, name) == 0;
}

static hid_t rows_of(hid_t dataset, int owner)
{
    hid_t space = MUST(H5Dget_space(dataset));
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){owner * ROWS, 0}, NULL,
                             (hsize_t[]){ROWS, COLUMNS}, NULL));
    if (is("idle") && rank == 0)
        MUST(H5Sselect_none(space));
    return space;
}

static hid_t transfer_list(void)
{
    hid_t list = H5Pcreate(H5P_DATASET_XFER);
    if (!is("independent") && !is("private"))
        MUST(H5Pset_dxpl_mpio(list, H5FD_MPIO_COLLECTIVE));
    if (is("views"))
        MUST(H5Pset_selection_io(list, H5D_SELECTION_IO_MODE_OFF));
    return list;
}

static hid_t create_rows(hid_t file)
{
    hid_t list = H5Pcreate(H5P_DATASET_CREATE);
    MUST(H5Pset_fill_time(list, H5D_FILL_TIME_NEVER));
    if (is("chunked") || is("filtered"))
        MUST(H5Pset_chunk(list, 2, (hsize_t[]){ROWS / 2, COLUMNS / 2}));
    if (is("filtered"))
        MUST(H5Pset_deflate(list, 1));
    hid_t space = H5Screate_simple(2, (hsize_t[]){ranks * ROWS, COLUMNS}, NULL);
    return MUST(H5Dcreate2(file, "x", H5T_NATIVE_UCHAR, space, H5P_DEFAULT, list, H5P_DEFAULT));
}

/* With collective metadata, any header that one rank alone asks for would hang the others. */
static void read_alone(hid_t file, hid_t dataset)
{
    unsigned char values[ROWS * COLUMNS];
    hid_t attribute = MUST(H5Aopen(dataset, "ranks", H5P_DEFAULT));
    hid_t again = MUST(H5Dopen2(file, "x", H5P_DEFAULT));
    MUST(H5Fflush(file, H5F_SCOPE_GLOBAL));
    if (rank == 1) {
        MUST(H5Aread(attribute, H5T_NATIVE_INT, values));
        MUST(H5Dread(again, H5T_NATIVE_UCHAR, H5S_BLOCK, rows_of(again, 0), H5P_DEFAULT, values));
    }
    MUST(H5Aclose(attribute));
    MUST(H5Dclose(again));
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    mode = argv[1];

    char name[32] = "shared.h5";
    hid_t access = H5Pcreate(H5P_FILE_ACCESS), transfer = transfer_list();
    MPI_Info hints;
    MPI_Info_create(&hints);
    if (is("deferred")) {
        MPI_Info_set(hints, "romio_no_indep_rw", "true");
        MPI_Info_set(hints, "cb_nodes", "1");
    }
    MUST(H5Pset_fapl_mpio(access, is("private") ? MPI_COMM_SELF : MPI_COMM_WORLD, hints));
    MUST(H5Pset_all_coll_metadata_ops(access, is("metadata")));
    MUST(H5Pset_coll_metadata_write(access, is("metadata")));
    if (is("private"))
        snprintf(name, sizeof name, "rank%d.h5", rank);
    if (argc > 2)
        snprintf(name, sizeof name, "%s", argv[2]);

    unsigned char values[ROWS * COLUMNS];
    memset(values, rank + 1, sizeof values);
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    hid_t x = create_rows(file), scalar = H5Screate(H5S_SCALAR);
    hid_t count = MUST(H5Acreate2(x, "ranks", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT));
    MUST(H5Awrite(count, H5T_NATIVE_INT, &ranks));
    MUST(H5Dwrite(x, H5T_NATIVE_UCHAR, H5S_BLOCK, rows_of(x, rank), transfer, values));
    MUST(H5Aclose(count) | H5Dclose(x) | H5Fclose(file));

    int writer = is("private") ? rank : (rank + 1) % ranks;
    file = MUST(H5Fopen(name, H5F_ACC_RDONLY, access));
    x = MUST(H5Dopen2(file, "x", H5P_DEFAULT));
    MUST(H5Dread(x, H5T_NATIVE_UCHAR, H5S_BLOCK, rows_of(x, writer), transfer, values));
    MUST(is("idle") || values[99] == writer + 1 ? 0 : -1);
    if (is("metadata"))
        read_alone(file, x);
    MUST(H5Dclose(x) | H5Fclose(file));
    MPI_Finalize();
    return 0;
}
