/* Loads that do HDF5 I/O and nothing else, so they show a tracer at its worst.
 *
 * Usage: loads NAME SCALE. Writes into the working folder, and prints its peak memory in KiB. With
 * a parallel HDF5 the ranks share one file, and each moves as much as one process would, as every
 * n-th slice. */
#include <hdf5.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LARGE (1 << 20)

/* Each dataset is `slices` rows of `width` doubles, moved one row in a call. */
struct load {
    const char *name;
    long files, datasets, slices;
    hsize_t width;
    hsize_t chunk; /* rows; a chunked dataset grows with each write */
    bool random_reads;
};

/* "calls" makes the calls of "large" with next to no data, which leaves their cost in plain view.
 */
static const struct load loads[] = {
    {"large", 1, 1, 64, LARGE, 0, false},  {"calls", 1, 1, 64, 16384, 0, false},
    {"rows", 1, 1, 200000, 8, 0, false},   {"random", 1, 1, 50000, 128, 16, true},
    {"files", 2000, 1, 1, 4096, 0, false}, {"datasets", 1, 10000, 1, 64, 0, false},
    {"process", 1, 1, 1, 4096, 0, false},
};

static double values[LARGE];
static hid_t file_access = H5P_DEFAULT;
static int rank, ranks = 1;

static hid_t checked(hid_t result)
{
    if (result < 0)
        exit(1);
    return result;
}

static void move_slice(const struct load *load, hid_t dataset, hsize_t slice, bool writing)
{
    hid_t memory = H5Screate_simple(1, &load->width, NULL);
    hid_t space = H5Dget_space(dataset);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, (hsize_t[]){slice, 0}, NULL,
                        (hsize_t[]){1, load->width}, NULL);
    values[0] = writing ? (double)slice : -1;
    if (writing)
        checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values));
    else
        checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values));
    checked(values[0] == (double)slice ? 0 : -1);
    H5Sclose(space);
    H5Sclose(memory);
}

static void label(hid_t dataset)
{
    hid_t scalar = H5Screate(H5S_SCALAR);
    hid_t attribute =
        H5Acreate2(dataset, "ranks", H5T_NATIVE_INT, scalar, H5P_DEFAULT, H5P_DEFAULT);
    checked(H5Awrite(attribute, H5T_NATIVE_INT, &ranks));
    H5Aclose(attribute);
    H5Sclose(scalar);
}

static void write_dataset(const struct load *load, hid_t file, const char *name)
{
    hsize_t shape[] = {load->chunk ? 0 : load->slices, load->width};
    hid_t space =
        H5Screate_simple(2, shape, load->chunk ? (hsize_t[]){H5S_UNLIMITED, load->width} : NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    if (load->chunk)
        H5Pset_chunk(creation, 2, (hsize_t[]){load->chunk, load->width});
    hid_t dataset = checked(
        H5Dcreate2(file, name, H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    if (load->datasets > 1)
        label(dataset);
    for (long slice = rank; slice < load->slices; slice += ranks) {
        if (load->chunk)
            checked(H5Dset_extent(dataset, (hsize_t[]){slice + 1, load->width}));
        move_slice(load, dataset, slice, true);
    }
    checked(H5Dclose(dataset));
    H5Pclose(creation);
    H5Sclose(space);
}

static void read_dataset(const struct load *load, hid_t file, const char *name)
{
    hid_t dataset = checked(H5Dopen2(file, name, H5P_DEFAULT));
    for (long slice = rank; slice < load->slices; slice += ranks)
        move_slice(load, dataset, load->random_reads ? rand() % load->slices : slice, false);
    checked(H5Dclose(dataset));
}

static void visit_datasets(const struct load *load, hid_t file,
                           void (*visit)(const struct load *, hid_t, const char *))
{
    for (long number = 0; number < load->datasets; number++) {
        char name[32];
        snprintf(name, sizeof name, "field%ld", number);
        visit(load, checked(file), name);
    }
    checked(H5Fclose(file));
}

static void run(struct load load, double scale)
{
    long *size = load.files > 1 ? &load.files : load.datasets > 1 ? &load.datasets : &load.slices;
    if (*size > 1)
        *size = (long)((double)*size * scale + 0.999) * ranks;
    for (long number = 0; number < load.files; number++) {
        char path[32];
        snprintf(path, sizeof path, "load%ld.h5", number);
        visit_datasets(&load, H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, file_access),
                       write_dataset);
        visit_datasets(&load, H5Fopen(path, H5F_ACC_RDONLY, file_access), read_dataset);
    }
}

static void print_peak_memory(void)
{
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        return;
    while (fgets(line, sizeof line, status))
        if (!strncmp(line, "VmHWM:", 6))
            printf("%ld\n", strtol(line + 6, NULL, 10));
    fclose(status);
}

int main(int count, char **words)
{
    const struct load *load = loads, *end = loads + sizeof loads / sizeof *loads;
    while (count == 3 && load < end && strcmp(load->name, words[1]) != 0)
        load++;
    if (count != 3 || load == end) {
        fputs("usage: loads NAME SCALE\n", stderr);
        return 2;
    }
#ifdef H5_HAVE_PARALLEL
    MPI_Init(&count, &words);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    file_access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_mpio(file_access, MPI_COMM_WORLD, MPI_INFO_NULL);
#endif
    run(*load, strtod(words[2], NULL));
    print_peak_memory();
#ifdef H5_HAVE_PARALLEL
    H5close(); /* or its end, and the tracer's, would count as MPI's time */
    MPI_Finalize();
#endif
    return 0;
}
