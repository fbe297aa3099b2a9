/* Reads single values at random places. They form no runs, so the trace takes a row for each.
 *
 * Usage: scattered make|hdf5|plain COUNT. `make` writes COUNT values to each of the two inputs. The
 * others print the monotonic clock as they end, which tells what the exit takes. */
#include <fcntl.h>
#include <hdf5.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static void require(int condition)
{
    if (!condition)
        exit(1);
}

static void make_inputs(hsize_t length)
{
    double *values = calloc(length, sizeof *values);
    hid_t file = H5Fcreate("values.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t data = H5Dcreate2(file, "values", H5T_NATIVE_DOUBLE, H5Screate_simple(1, &length, NULL),
                            H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    require(H5Dwrite(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    FILE *plain = fopen("values.bin", "wb");
    require(plain && fwrite(values, sizeof *values, length, plain) == length && !fclose(plain));
    free(values);
}

/* Without its sieve, HDF5 makes a request for each call, and the trace gets a second row. */
static void read_hdf5(long calls)
{
    hid_t settings = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_sieve_buf_size(settings, 0);
    hid_t data = H5Dopen2(H5Fopen("values.h5", H5F_ACC_RDONLY, settings), "values", H5P_DEFAULT);
    hid_t stored = H5Dget_space(data), single = H5Screate(H5S_SCALAR);
    hssize_t length = H5Sget_simple_extent_npoints(stored);
    for (double value; calls > 0; calls--) {
        H5Sselect_hyperslab(stored, H5S_SELECT_SET, (hsize_t[]){random() % length}, NULL,
                            (hsize_t[]){1}, NULL);
        require(H5Dread(data, H5T_NATIVE_DOUBLE, single, stored, H5P_DEFAULT, &value) >= 0);
    }
}

static void read_plain(long calls)
{
    const off_t size = sizeof(double);
    int file = open("values.bin", O_RDONLY);
    off_t length = lseek(file, 0, SEEK_END) / size;
    for (double value; calls > 0; calls--)
        require(pread(file, &value, size, random() % length * size) == size);
}

int main(int count, char **words)
{
    require(count == 3);
    long number = strtol(words[2], NULL, 10);
    if (!strcmp(words[1], "make"))
        make_inputs(number);
    else if (!strcmp(words[1], "hdf5"))
        read_hdf5(number);
    else
        read_plain(number);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    printf("%lld.%09ld\n", (long long)now.tv_sec, now.tv_nsec);
    return 0;
}
