/* Preloaded, it makes DaYu take every file system for Lustre, and answers IOC_MDC_GETFILESTRIPE at
 * the byte offsets of lustre_user.h. STRIPES is "COUNT SIZE", or "COUNT SIZE END COUNT SIZE" for a
 * progressive layout that changes at END. MPI is told the truth, as it would ask for far more. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#define IOC_MDC_GETFILESTRIPE 0xc0086915
#define PUT(place, type, value) memcpy(place, &(type){value}, sizeof(type))

static int disguise(long result, struct statfs *system, const void *caller)
{
    Dl_info library;
    if (result == 0 && dladdr(caller, &library) && strstr(library.dli_fname, "/libdayu."))
        system->f_type = 0x0bd00bd0;
    return (int)result;
}

int statfs(const char *path, struct statfs *system)
{
    return disguise(syscall(SYS_statfs, path, system), system, __builtin_return_address(0));
}

int fstatfs(int number, struct statfs *system)
{
    return disguise(syscall(SYS_fstatfs, number, system), system, __builtin_return_address(0));
}

static void put_plain(char *layout, uint32_t magic, long count, long size)
{
    PUT(layout, uint32_t, magic);
    PUT(layout + 4, uint32_t, 1); /* RAID 0 */
    PUT(layout + 24, uint32_t, size);
    PUT(layout + 28, uint16_t, count);
}

static void put_component(char *layout, int index, uint64_t start, uint64_t end, long count,
                          long size)
{
    char *entry = layout + 32 + 48 * index;
    uint32_t offset = 128 + 512 * index;
    PUT(entry + 8, uint64_t, start);
    PUT(entry + 16, uint64_t, end);
    PUT(entry + 24, uint32_t, offset);
    put_plain(layout + offset, 0x0bd30bd0, count, size);
}

int ioctl(int number, unsigned long request, ...)
{
    va_list rest;
    va_start(rest, request);
    char *layout = va_arg(rest, char *);
    va_end(rest);
    if (request != IOC_MDC_GETFILESTRIPE)
        return (int)syscall(SYS_ioctl, number, request, layout);
    if (faccessat(number, layout, F_OK, 0) != 0)
        return -1;

    fprintf(stderr, "asked about %s\n", layout);
    long count, size, end, later_count, later_size;
    int given = sscanf(getenv("STRIPES"), "%ld %ld %ld %ld %ld", &count, &size, &end, &later_count,
                       &later_size);
    if (given < 2) {
        errno = ENODATA;
        return -1;
    }
    memset(layout, 0, 2048);
    if (given == 2) {
        put_plain(layout, 0x0bd10bd0, count, size);
        return 0;
    }
    PUT(layout, uint32_t, 0x0bd60bd0);
    PUT(layout + 14, uint16_t, 2);
    put_component(layout, 0, 0, end, count, size);
    put_component(layout, 1, end, UINT64_MAX, later_count, later_size);
    return 0;
}
