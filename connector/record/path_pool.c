/* The plain-file tracer runs on the program's stacks, of which a thread's may have 16 KiB and a
 * signal handler's 8. A few paths would fill them, and malloc is not for signal handlers. */
#include "record/record.h"
#include "record/system.h"
#include "trace/hot.h"

#include <errno.h>
#include <limits.h>
#include <sys/mman.h>

#define POOLED_PATHS 64

static char paths[POOLED_PATHS][PATH_MAX];
HOT_DATA static bool lent[POOLED_PATHS];

HOT_CODE char *dayu_record_borrow_path(void)
{
    for (int i = 0; i < POOLED_PATHS; i++)
        if (!__atomic_exchange_n(&lent[i], true, __ATOMIC_ACQUIRE))
            return paths[i];
    int error = errno;
    char *path = system_map(NULL, PATH_MAX, -1, 0);
    if (!path)
        dayu_record_fault(DAYU_FAULT_LOSSY, "out of memory: some files are not recorded");
    errno = error;
    return path;
}

HOT_CODE void dayu_record_return_path(char *const *path)
{
    uintptr_t offset = (uintptr_t)*path - (uintptr_t)paths;
    if (offset < sizeof paths)
        __atomic_store_n(&lent[offset / PATH_MAX], false, __ATOMIC_RELEASE);
    else if (*path)
        munmap(*path, PATH_MAX);
}
