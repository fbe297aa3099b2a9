#include "stamp.h"

#include <string.h>
#include <sys/stat.h>

#define SECOND INT64_C(1000000000)
#define FINE_TICK (SECOND / 50)              /* twice the kernel's longest */
#define COARSE_TICK (2 * SECOND + FINE_TICK) /* FAT's; Lustre's is one second */
#define SERVER_LAG (300 * SECOND)            /* by which another host's clock may be behind */
#define LAST_SECOND (INT64_MAX / SECOND / 4)

static int64_t nanoseconds(struct timespec time)
{
    int64_t seconds = time.tv_sec < 0 ? 0 : time.tv_sec;
    return (seconds < LAST_SECOND ? seconds : LAST_SECOND) * SECOND + time.tv_nsec;
}

bool stamp_take(int descriptor, struct stamp *stamp)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    *stamp = (struct stamp){status.st_dev, status.st_ino, status.st_size,
                            nanoseconds(status.st_mtim), nanoseconds(status.st_ctim)};
    return true;
}

bool stamp_equal(const struct stamp *one, const struct stamp *other)
{
    return memcmp(one, other, sizeof *one) == 0;
}

/* Whatever the clocks say, the tick in which a time was set is over a tick after it was seen. */
static int64_t rest_of_tick(int64_t time, int64_t seen, bool is_local)
{
    int64_t tick = time % SECOND ? FINE_TICK : COARSE_TICK;
    int64_t age = seen - time - (is_local ? 0 : SERVER_LAG);
    return age > 0 ? tick - age : tick;
}

int64_t stamp_unsettled_for(const struct stamp *stamp, int64_t seen, bool is_local)
{
    int64_t modified = rest_of_tick(stamp->modified, seen, is_local);
    int64_t changed = rest_of_tick(stamp->changed, seen, is_local);
    return modified > changed ? modified : changed;
}
