/* Usage: patterns NAME [cured]. Each pattern moves one table on all ranks: slowly, or as DaYu
 * advises. The writers make out.h5, alike either way. The readers check in.h5, which "input" makes.
 * A comment marks each line that a finding must name. Prints the seconds that it took. */
#include "../vol/programs/cases.h"

#include <mpi.h>
#include <stdbool.h>

#ifndef ROWS
#define ROWS 16384
#endif
#define COLUMNS 128
#define GROUPS 100
#define DOUBLE H5T_NATIVE_DOUBLE

/* A rank's share of the table: every `step`th row from `row` on, in some adjacent columns. */
struct part {
    hsize_t row, rows, step, column, columns;
};

static const struct part table = {0, ROWS, 1, 0, COLUMNS};
static int rank, ranks;
static bool cured;

static struct part block_of(int owner)
{
    return (struct part){owner * (ROWS / ranks), ROWS / ranks, 1, 0, COLUMNS};
}

static struct part my_columns(void)
{
    return (struct part){0, ROWS, 1, rank * (COLUMNS / ranks), COLUMNS / ranks};
}

static size_t size_of(struct part part)
{
    return part.rows * part.columns;
}

static double value_at(struct part part, size_t i)
{
    hsize_t place =
        (part.row + i / part.columns * part.step) * COLUMNS + part.column + i % part.columns;
    return (double)place;
}

static double *values_of(struct part part)
{
    double *values = malloc(size_of(part) * sizeof *values);
    for (size_t i = 0; i < size_of(part); i++)
        values[i] = value_at(part, i);
    return values;
}

static void check(struct part part, const double *values)
{
    for (size_t i = 0; i < size_of(part); i++)
        MUST(values[i] == value_at(part, i) ? 0 : -1);
}

static hid_t in_memory(struct part part)
{
    return H5Screate_simple(2, (hsize_t[]){part.rows, part.columns}, NULL);
}

static hid_t in_file(struct part part)
{
    hid_t space = in_memory(table);
    MUST(H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){part.row, part.column},
                             (hsize_t[]){part.step, 1}, (hsize_t[]){part.rows, part.columns},
                             NULL));
    return space;
}

#define WRITE(x, part, list, values)                                                               \
    MUST(H5Dwrite(x, DOUBLE, in_memory(part), in_file(part), list, values))
#define READ(x, part, list, values)                                                                \
    MUST(H5Dread(x, DOUBLE, in_memory(part), in_file(part), list, values))

static hid_t shared(void)
{
    hid_t list = H5Pcreate(H5P_FILE_ACCESS);
    MUST(H5Pset_fapl_mpio(list, MPI_COMM_WORLD, MPI_INFO_NULL));
    return list;
}

static hid_t collective_if(bool wanted)
{
    hid_t list = H5Pcreate(H5P_DATASET_XFER);
    MUST(H5Pset_dxpl_mpio(list, wanted ? H5FD_MPIO_COLLECTIVE : H5FD_MPIO_INDEPENDENT));
    return list;
}

static hid_t create(const char *name, hid_t access, struct part shape, hid_t type, hid_t creation)
{
    hid_t file = MUST(H5Fcreate(name, H5F_ACC_TRUNC, H5P_DEFAULT, access));
    return MUST(H5Dcreate2(file, "x", type, in_memory(shape), H5P_DEFAULT, creation, H5P_DEFAULT));
}

static hid_t create_output(void)
{
    return create("out.h5", shared(), table, DOUBLE, H5P_DEFAULT);
}

static hid_t open_table(const char *name, hid_t access)
{
    return MUST(H5Dopen2(MUST(H5Fopen(name, H5F_ACC_RDONLY, access)), "x", H5P_DEFAULT));
}

static void finish(hid_t x)
{
    hid_t file = H5Iget_file_id(x);
    MUST(H5Dclose(x));
    MUST(H5Fclose(file) | H5Fclose(file));
}

static void input(void)
{
    if (rank != 0)
        return;
    hid_t x = create("in.h5", H5P_DEFAULT, table, DOUBLE, H5P_DEFAULT);
    WRITE(x, table, H5P_DEFAULT, values_of(table));
    for (int i = 0; i < GROUPS; i++) {
        char name[32];
        snprintf(name, sizeof name, "/station%d", i);
        hid_t group = MUST(H5Gcreate2(x, name, DEFAULTS));
        write_grid(group, "samples");
        MUST(H5Gclose(group));
    }
    finish(x);
}

/* A large block for each rank is good, independent or not. */
static void blocks(void)
{
    hid_t x = create_output();
    WRITE(x, block_of(rank), collective_if(cured), values_of(block_of(rank))); /* blocks */
    finish(x);
}

static void columns(void)
{
    hid_t x = create_output();
    WRITE(x, my_columns(), collective_if(cured), values_of(my_columns())); /* columns */
    finish(x);
}

static void read_columns(void)
{
    hid_t x = open_table("in.h5", shared());
    double *values = calloc(size_of(my_columns()), sizeof *values);
    READ(x, my_columns(), collective_if(cured), values); /* read-columns */
    check(my_columns(), values);
    finish(x);
}

static void write_by_row(hid_t x, struct part part, const double *values)
{
    for (hsize_t i = 0; i < part.rows; i++) {
        struct part row = {part.row + i * part.step, 1, 1, 0, COLUMNS};
        WRITE(x, row, H5P_DEFAULT, values + i * COLUMNS); /* interleaved, small */
    }
}

static void interleaved(void)
{
    struct part mine = {rank, ROWS / ranks, ranks, 0, COLUMNS};
    hid_t x = create_output();
    if (cured)
        WRITE(x, mine, collective_if(true), values_of(mine));
    else
        write_by_row(x, mine, values_of(mine));
    finish(x);
}

static void small(void)
{
    hid_t x = create_output();
    if (cured)
        WRITE(x, block_of(rank), H5P_DEFAULT, values_of(block_of(rank)));
    else
        write_by_row(x, block_of(rank), values_of(block_of(rank)));
    finish(x);
}

/* HDF5 converts collectively only what fits in its buffer. */
static void converted(void)
{
    hid_t x = create("out.h5", shared(), table, H5T_IEEE_F64BE, H5P_DEFAULT);
    hid_t list = collective_if(true);
    if (cured)
        MUST(H5Pset_buffer(list, size_of(my_columns()) * sizeof(double), NULL, NULL));
    WRITE(x, my_columns(), list, values_of(my_columns())); /* converted */
    finish(x);
}

static void gathered(void)
{
    if (cured) {
        blocks();
        return;
    }
    int count = (int)size_of(block_of(rank));
    double *all = rank == 0 ? malloc(size_of(table) * sizeof *all) : NULL;
    MPI_Gather(values_of(block_of(rank)), count, MPI_DOUBLE, all, count, MPI_DOUBLE, 0,
               MPI_COMM_WORLD);
    if (rank == 0) {
        hid_t x = create("out.h5", H5P_DEFAULT, table, DOUBLE, H5P_DEFAULT);
        WRITE(x, table, H5P_DEFAULT, all); /* gathered */
        finish(x);
    }
}

static void lopsided(void)
{
    hsize_t few = ROWS / ranks / 4;
    struct part mine = {ROWS - rank * few, few, 1, 0, COLUMNS};
    if (rank == 0)
        mine = (struct part){0, ROWS - (ranks - 1) * few, 1, 0, COLUMNS};
    if (cured)
        mine = block_of(rank);
    hid_t x = create_output();
    WRITE(x, mine, H5P_DEFAULT, values_of(mine)); /* lopsided */
    finish(x);
}

static const char *file_of(int owner)
{
    static char name[32];
    snprintf(name, sizeof name, "rank%d.h5", owner);
    return name;
}

static void merged(void)
{
    if (cured) {
        blocks();
        return;
    }
    double *values = values_of(block_of(rank));
    hid_t x = create(file_of(rank), H5P_DEFAULT, block_of(rank), DOUBLE, H5P_DEFAULT);
    MUST(H5Dwrite(x, DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values)); /* merged */
    finish(x);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank != 0)
        return;
    x = create("out.h5", H5P_DEFAULT, table, DOUBLE, H5P_DEFAULT);
    for (int owner = 0; owner < ranks; owner++) {
        hid_t piece = open_table(file_of(owner), H5P_DEFAULT);
        MUST(H5Dread(piece, DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
        WRITE(x, block_of(owner), H5P_DEFAULT, values);
        finish(piece);
    }
    finish(x);
}

static void same_data(void)
{
    hid_t x = open_table("in.h5", shared());
    double *values = calloc(size_of(table), sizeof *values);
    if (rank == 0 || !cured)
        READ(x, table, H5P_DEFAULT, values); /* same-data */
    if (cured)
        MPI_Bcast(values, (int)size_of(table), MPI_DOUBLE, 0, MPI_COMM_WORLD);
    check(table, values);
    finish(x);
}

static void look_up_stations(int first, int every)
{
    hid_t access = shared();
    MUST(H5Pset_all_coll_metadata_ops(access, cured));
    hid_t file = MUST(H5Fopen("in.h5", H5F_ACC_RDONLY, access)); /* same-metadata */
    for (int i = first; i < GROUPS; i += every) {
        char name[32];
        snprintf(name, sizeof name, "station%d/samples", i);
        MUST(H5Dclose(MUST(H5Dopen2(file, name, H5P_DEFAULT))));
    }
    MUST(H5Fclose(file));
}

static void same_metadata(void)
{
    look_up_stations(0, 1);
}

static void own_metadata(void)
{
    look_up_stations(rank, ranks);
}

int main(int argc, char **argv)
{
    static const struct test_case cases[] = {
        {"input", input},
        {"blocks", blocks},
        {"columns", columns},
        {"read-columns", read_columns},
        {"interleaved", interleaved},
        {"small", small},
        {"converted", converted},
        {"gathered", gathered},
        {"lopsided", lopsided},
        {"merged", merged},
        {"same-data", same_data},
        {"same-metadata", same_metadata},
        {"own-metadata", own_metadata},
        {0},
    };
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    cured = argc > 2;
    MPI_Barrier(MPI_COMM_WORLD);
    double began = MPI_Wtime();
    int status = run_case(cases, argc - cured, argv);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%f\n", MPI_Wtime() - began);
    MPI_Finalize();
    return status;
}
