#include "next.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

static const char *const names[NEXT_COUNT] = {
#define FUNCTION(name) #name,
#include "next_table.h"
#undef FUNCTION
};

static _Atomic(next_pointer) found[NEXT_COUNT];

/* Stands in for a function that this C library is too old to have. */
static long missing(void)
{
    errno = ENOSYS;
    return -1;
}

next_pointer next_function(enum next_id id)
{
    next_pointer function = atomic_load_explicit(&found[id], memory_order_relaxed);
    if (function)
        return function;

    int saved_errno = errno;
    function = (next_pointer)dlsym(RTLD_NEXT, names[id]);
#ifdef __x86_64__
    /* Before glibc 2.36, dlsym finds the oldest version; see x86_64.map. */
    if ((id == NEXT_posix_spawn || id == NEXT_posix_spawnp) &&
        function == (next_pointer)dlvsym(RTLD_NEXT, names[id], "GLIBC_2.2.5"))
        function = (next_pointer)dlvsym(RTLD_NEXT, names[id], "GLIBC_2.15");
#endif
    if (!function) {
        dlerror();
        function = (next_pointer)missing;
    }
    atomic_store_explicit(&found[id], function, memory_order_relaxed);
    errno = saved_errno;
    return function;
}

void next_find_all(void)
{
    for (int id = 0; id < NEXT_COUNT; id++)
        next_function(id);
}
