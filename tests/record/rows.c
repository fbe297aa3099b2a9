/* Writes rows of a dataset, partly in order and partly at random, and may have the kernel kill it.
 * The number of writes that have returned is kept in NAME.count, where it survives any death.
 *
 * Usage: rows NAME WRITES [at-write WRITE MICROSECONDS | in-fold STEP MICROSECONDS] */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <hdf5.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define ROWS 4096

static long fold_step = -1, delay;

static void kill_soon(void)
{
    timer_t timer;
    timer_create(CLOCK_MONOTONIC,
                 &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = delay * 1000 + 1}, NULL);
}

/* Runs after HDF5 has shut down and before the fold. Step 0 is a random moment; the others are the
 * fold's changes to the trace folder. */
__attribute__((destructor)) static void kill_in_fold(void)
{
    static const int changes[] = {0, DN_CREATE, DN_MODIFY, DN_RENAME};
    const char *path = getenv("DAYU_DIR");
    if (fold_step == 0)
        kill_soon();
    if (fold_step <= 0 || !path)
        return;
    int folder = open(path, O_RDONLY);
    fcntl(folder, F_SETSIG, SIGKILL);
    fcntl(folder, F_NOTIFY, changes[fold_step]);
}

static volatile long *map_count(const char *name)
{
    char path[256];
    snprintf(path, sizeof path, "%s.count", name);
    int file = open(path, O_RDWR | O_CREAT, 0666);
    if (ftruncate(file, sizeof(long)) < 0)
        exit(2);
    return mmap(NULL, sizeof(long), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
}

static void print_peak_memory(void)
{
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (!strncmp(line, "VmHWM:", 6))
            fputs(line + 6, stdout);
    if (status)
        fclose(status);
}

int main(int count, char **words)
{
    char path[256];
    long writes = atol(words[2]), fatal_write = -1;
    if (count == 6) {
        *(strcmp(words[3], "in-fold") ? &fatal_write : &fold_step) = atol(words[4]);
        delay = atol(words[5]);
    }
    volatile long *returned = map_count(words[1]);
    snprintf(path, sizeof path, "%s.h5", words[1]);
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    hid_t space = H5Screate_simple(1, (hsize_t[]){ROWS}, NULL);
    hid_t one = H5Screate(H5S_SCALAR);
    hid_t data =
        H5Dcreate2(file, "x", H5T_NATIVE_INT, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (int i = 0; i < writes; i++) {
        hsize_t row = (i % 64 < 16 ? (unsigned)i : (unsigned)rand()) % ROWS;
        H5Sselect_hyperslab(space, H5S_SELECT_SET, &row, NULL, (hsize_t[]){1}, NULL);
        if (H5Dwrite(data, H5T_NATIVE_INT, one, space, H5P_DEFAULT, &i) < 0)
            return 1;
        ++*returned;
        if (i == fatal_write)
            kill_soon();
    }
    while (fatal_write >= 0)
        pause();
    print_peak_memory();
    return 0; /* with the file open, for HDF5 to close at exit */
}
