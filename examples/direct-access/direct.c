/* Threads write and read a dataset's chunks, through HDF5 or past it.
 *
 * Usage: direct write|read-hdf5|read-direct|check FILE */
#include <fcntl.h>
#include <hdf5.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { THREADS = 4, CHUNKS = 64, ROWS = 64, COLUMNS = 2048, CHUNK_VALUES = ROWS * COLUMNS };
#define CHUNK_BYTES (CHUNK_VALUES * sizeof(double))

static hid_t dataset;
static int descriptor;
static off_t offsets[CHUNKS];
static double *values;

static void require(bool done, const char *what)
{
    if (!done) {
        fprintf(stderr, "direct: cannot %s\n", what);
        exit(1);
    }
}

static double *values_of(int chunk)
{
    return values + (size_t)chunk * CHUNK_VALUES;
}

static void write_directly(int chunk)
{
    for (int index = 0; index < CHUNK_VALUES; index++)
        values_of(chunk)[index] = chunk * CHUNK_VALUES + index;
    require(pwrite(descriptor, values_of(chunk), CHUNK_BYTES, offsets[chunk]) == CHUNK_BYTES,
            "write a chunk");
}

static void read_directly(int chunk)
{
    require(pread(descriptor, values_of(chunk), CHUNK_BYTES, offsets[chunk]) == CHUNK_BYTES,
            "read a chunk");
}

static void read_through_hdf5(int chunk)
{
    /* A thread-safe build of HDF5 has a lock like this one inside. */
    static pthread_mutex_t library = PTHREAD_MUTEX_INITIALIZER;
    hsize_t start[] = {(hsize_t)chunk * ROWS, 0}, shape[] = {ROWS, COLUMNS};
    pthread_mutex_lock(&library);
    hid_t space = H5Dget_space(dataset), memory = H5Screate_simple(2, shape, NULL);
    H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, shape, NULL);
    require(H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, values_of(chunk)) >= 0,
            "read a chunk");
    H5Sclose(memory);
    H5Sclose(space);
    pthread_mutex_unlock(&library);
}

struct worker {
    pthread_t thread;
    int number;
    void (*move)(int chunk);
};

static void *work(void *argument)
{
    const struct worker *worker = argument;
    for (int chunk = worker->number; chunk < CHUNKS; chunk += THREADS)
        worker->move(chunk);
    return NULL;
}

static void in_threads(void (*move)(int chunk))
{
    struct worker workers[THREADS];
    for (int number = 0; number < THREADS; number++) {
        workers[number] = (struct worker){.number = number, .move = move};
        require(!pthread_create(&workers[number].thread, NULL, work, &workers[number]),
                "start a thread");
    }
    for (int number = 0; number < THREADS; number++)
        pthread_join(workers[number].thread, NULL);
}

/* Early allocation gives every chunk its place before any value is written. */
static void create(const char *path)
{
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(2, (hsize_t[]){CHUNKS * ROWS, COLUMNS}, NULL);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, 2, (hsize_t[]){ROWS, COLUMNS});
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    H5Dclose(
        H5Dcreate2(file, "field", H5T_NATIVE_DOUBLE, space, H5P_DEFAULT, creation, H5P_DEFAULT));
    H5Pclose(creation);
    H5Sclose(space);
    require(H5Fclose(file) >= 0, "create the file");
}

static void open_dataset(const char *path)
{
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT);
    dataset = H5Dopen2(file, "field", H5P_DEFAULT);
    require(dataset >= 0, "open the dataset");
    H5Fclose(file);
}

static void move_directly(const char *path, int mode, void (*move)(int chunk))
{
    open_dataset(path);
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        hsize_t start[] = {(hsize_t)chunk * ROWS, 0}, size = 0;
        haddr_t address = 0;
        H5Dget_chunk_info_by_coord(dataset, start, NULL, &address, &size);
        require(size == CHUNK_BYTES, "find a chunk");
        offsets[chunk] = (off_t)address;
    }
    H5Dclose(dataset);

    descriptor = open(path, mode);
    require(descriptor >= 0, "open the file");
    in_threads(move);
    require(close(descriptor) == 0, "close the file");
}

static void check_against_hdf5(const char *path)
{
    double *expected = malloc(CHUNKS * CHUNK_BYTES);
    open_dataset(path);
    require(expected &&
                H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, expected) >= 0,
            "read the dataset");
    H5Dclose(dataset);
    for (int index = 0; index < CHUNKS * CHUNK_VALUES; index++)
        require(values[index] == expected[index] && values[index] == index, "confirm the values");
    puts("pwrite, pread and H5Dread agree");
    free(expected);
}

int main(int argc, char **argv)
{
    const char *mode = argc == 3 ? argv[1] : "", *path = argv[argc - 1];
    values = malloc(CHUNKS * CHUNK_BYTES);
    require(values, "allocate memory");
    if (strcmp(mode, "write") == 0) {
        create(path);
        move_directly(path, O_WRONLY, write_directly);
    } else if (strcmp(mode, "read-hdf5") == 0) {
        open_dataset(path);
        in_threads(read_through_hdf5);
        H5Dclose(dataset);
    } else if (strcmp(mode, "read-direct") == 0) {
        move_directly(path, O_RDONLY, read_directly);
    } else if (strcmp(mode, "check") == 0) {
        move_directly(path, O_RDONLY, read_directly);
        check_against_hdf5(path);
    } else {
        fputs("usage: direct write|read-hdf5|read-direct|check FILE\n", stderr);
        return 2;
    }
    free(values);
    return 0;
}
