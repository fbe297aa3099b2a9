/* Preloaded, it kills the process before the tracer's KILL_AT-th change to one of its files. The
 * tracer makes those as raw system calls. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <dlfcn.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool changes_a_file(long number)
{
#ifdef SYS_renameat
    if (number == SYS_renameat)
        return true;
#endif
    return number == SYS_pwrite64 || number == SYS_ftruncate || number == SYS_renameat2 ||
           number == SYS_unlinkat;
}

long syscall(long number, ...)
{
    static long changes;
    const char *fatal = getenv("KILL_AT");
    if (fatal && changes_a_file(number) && ++changes == strtol(fatal, NULL, 10))
        raise(SIGKILL);

    long words[6];
    va_list rest;
    va_start(rest, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(rest, long);
    va_end(rest);
    long (*next)(long, ...) = dlsym(RTLD_NEXT, "syscall");
    return next(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
