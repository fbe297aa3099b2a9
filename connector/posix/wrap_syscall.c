/* Programs that must run on older C libraries make the newer calls through syscall(). */
#include "descriptor.h"
#include "next.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__) || defined(__aarch64__)

enum { ARGUMENTS = 6, MAX_ERRNO = 4095 };

/* Allocators call syscall() while they start, when dlsym could call them again. */
static long enter_kernel(long call, const long *a)
{
#ifdef __x86_64__
    register long fourth __asm__("r10") = a[3];
    register long fifth __asm__("r8") = a[4];
    register long sixth __asm__("r9") = a[5];
    long result = call;
    __asm__ volatile("syscall"
                     : "+a"(result)
                     : "D"(a[0]), "S"(a[1]), "d"(a[2]), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
#else
    register long number __asm__("x8") = call;
    register long result __asm__("x0") = a[0];
    register long second __asm__("x1") = a[1];
    register long third __asm__("x2") = a[2];
    register long fourth __asm__("x3") = a[3];
    register long fifth __asm__("x4") = a[4];
    register long sixth __asm__("x5") = a[5];
    __asm__ volatile("svc 0"
                     : "+r"(result)
                     : "r"(number), "r"(second), "r"(third), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "memory");
#endif
    long returned = result;
    if (returned >= 0 || returned < -MAX_ERRNO)
        return returned;
    errno = (int)-returned;
    return -1;
}

/* The recorder's own reads and writes come here too, on descriptors that must not be adopted. */
static bool is_traced(long number)
{
    return descriptor_find((int)number) && !dayu_record_hidden() && number != STDERR_FILENO;
}

DAYU_EXPORT long syscall(long call, ...)
{
    long a[ARGUMENTS];
    va_list rest;
    va_start(rest, call);
    for (int i = 0; i < ARGUMENTS; i++)
        a[i] = va_arg(rest, long);
    va_end(rest);
    if (!tracer_started())
        return enter_kernel(call, a);

    int first = (int)a[0];
    if (call == SYS_copy_file_range)
        return copy_file_range(first, (off_t *)a[1], (int)a[2], (off_t *)a[3], a[4], a[5]);
    if (call == SYS_splice)
        return splice(first, (off_t *)a[1], (int)a[2], (off_t *)a[3], a[4], a[5]);
    if (call == SYS_sendfile)
        return sendfile(first, (int)a[1], (off_t *)a[2], a[3]);
    if (call == SYS_renameat2)
        return renameat2(first, (const char *)a[1], (int)a[2], (const char *)a[3], a[4]);
    if (call == SYS_read && is_traced(first))
        return read(first, (void *)a[1], a[2]);
    if (call == SYS_write && is_traced(first))
        return write(first, (void *)a[1], a[2]);
    if (call == SYS_pread64 && is_traced(first))
        return pread(first, (void *)a[1], a[2], a[3]);
    if (call == SYS_pwrite64 && is_traced(first))
        return pwrite(first, (void *)a[1], a[2], a[3]);
    return NEXT(syscall)(call, a[0], a[1], a[2], a[3], a[4], a[5]);
}

#endif
