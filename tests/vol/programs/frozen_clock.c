/* Preloaded, so that two runs stamp their HDF5 objects alike. Other libraries get the true time:
 * MPI waits for it to pass. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

static struct timespec time_for(const void *caller)
{
    struct timespec now = {.tv_sec = 1700000000};
    Dl_info library;
    if (!dladdr(caller, &library) || !strstr(library.dli_fname, "/libhdf5"))
        clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

time_t time(time_t *copy)
{
    time_t now = time_for(__builtin_return_address(0)).tv_sec;
    if (copy)
        *copy = now;
    return now;
}

int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    (void)zone;
    struct timespec exact = time_for(__builtin_return_address(0));
    *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}
