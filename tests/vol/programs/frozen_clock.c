/* Preloaded, so that two runs stamp their HDF5 objects alike. */
#include <sys/time.h>
#include <time.h>

#define THEN 1700000000

time_t time(time_t *now)
{
    if (now)
        *now = THEN;
    return THEN;
}

int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    (void)zone;
    *now = (struct timeval){.tv_sec = THEN};
    return 0;
}
