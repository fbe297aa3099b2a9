/* The calls that read and write through a descriptor. */
#include "next.h"
#include "transfer.h"

#include <aio.h>
#include <stdarg.h>
#include <sys/uio.h>
#include <unistd.h>

/* What _FORTIFY_SOURCE calls. */
ssize_t __read_chk(int number, void *buffer, size_t size, size_t room);
ssize_t __pread_chk(int number, void *buffer, size_t size, off_t offset, size_t room);
int __vdprintf_chk(int number, int level, const char *format, va_list values);
int __dprintf_chk(int number, int level, const char *format, ...);

DAYU_EXPORT ssize_t read(int number, void *buffer, size_t size)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(read)(number, buffer, size);
    return transfer_end_with(transfer, TRACE_READ, AT_CURRENT_OFFSET, moved, buffer,
                             __builtin_return_address(0));
}

DAYU_EXPORT ssize_t __read_chk(int number, void *buffer, size_t size, size_t room)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(__read_chk)(number, buffer, size, room);
    return transfer_end_with(transfer, TRACE_READ, AT_CURRENT_OFFSET, moved, buffer,
                             __builtin_return_address(0));
}

DAYU_EXPORT ssize_t pread(int number, void *buffer, size_t size, off_t offset)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(pread)(number, buffer, size, offset);
    return transfer_end_with(transfer, TRACE_READ, offset, moved, buffer,
                             __builtin_return_address(0));
}

DAYU_EXPORT ssize_t __pread_chk(int number, void *buffer, size_t size, off_t offset, size_t room)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(__pread_chk)(number, buffer, size, offset, room);
    return transfer_end_with(transfer, TRACE_READ, offset, moved, buffer,
                             __builtin_return_address(0));
}

DAYU_EXPORT ssize_t readv(int number, const struct iovec *parts, int count)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(readv)(number, parts, count);
    return transfer_end(transfer, TRACE_READ, AT_CURRENT_OFFSET, moved);
}

DAYU_EXPORT ssize_t preadv(int number, const struct iovec *parts, int count, off_t offset)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(preadv)(number, parts, count, offset);
    return transfer_end(transfer, TRACE_READ, offset, moved);
}

DAYU_EXPORT ssize_t preadv2(int number, const struct iovec *parts, int count, off_t offset,
                            int flags)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(preadv2)(number, parts, count, offset, flags);
    return transfer_end(transfer, TRACE_READ, offset, moved);
}

DAYU_EXPORT ssize_t write(int number, const void *buffer, size_t size)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(write)(number, buffer, size);
    return transfer_end_with(transfer, TRACE_WRITE, AT_CURRENT_OFFSET, moved, buffer,
                             __builtin_return_address(0));
}

DAYU_EXPORT ssize_t pwrite(int number, const void *buffer, size_t size, off_t offset)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(pwrite)(number, buffer, size, offset);
    return transfer_end_with(transfer, TRACE_WRITE, offset, moved, buffer,
                             __builtin_return_address(0));
}

DAYU_EXPORT ssize_t writev(int number, const struct iovec *parts, int count)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(writev)(number, parts, count);
    return transfer_end(transfer, TRACE_WRITE, AT_CURRENT_OFFSET, moved);
}

DAYU_EXPORT ssize_t pwritev(int number, const struct iovec *parts, int count, off_t offset)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(pwritev)(number, parts, count, offset);
    return transfer_end(transfer, TRACE_WRITE, offset, moved);
}

DAYU_EXPORT ssize_t pwritev2(int number, const struct iovec *parts, int count, off_t offset,
                             int flags)
{
    struct transfer transfer = transfer_begin(number);
    ssize_t moved = NEXT(pwritev2)(number, parts, count, offset, flags);
    return transfer_end(transfer, TRACE_WRITE, offset, moved);
}

DAYU_EXPORT int vdprintf(int number, const char *format, va_list values)
{
    struct transfer transfer = transfer_begin(number);
    int moved = NEXT(vdprintf)(number, format, values);
    return (int)transfer_end(transfer, TRACE_WRITE, AT_CURRENT_OFFSET, moved);
}

DAYU_EXPORT int __vdprintf_chk(int number, int level, const char *format, va_list values)
{
    struct transfer transfer = transfer_begin(number);
    int moved = NEXT(__vdprintf_chk)(number, level, format, values);
    return (int)transfer_end(transfer, TRACE_WRITE, AT_CURRENT_OFFSET, moved);
}

DAYU_EXPORT int dprintf(int number, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int moved = vdprintf(number, format, values);
    va_end(values);
    return moved;
}

DAYU_EXPORT int __dprintf_chk(int number, int level, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int moved = __vdprintf_chk(number, level, format, values);
    va_end(values);
    return moved;
}

/* An asynchronous request is recorded as it is handed in, since it may be freed at any time after.
 */
static void submitting(const struct aiocb *request, enum trace_action action)
{
    transfer_end(transfer_begin(request->aio_fildes), action, request->aio_offset,
                 (ssize_t)request->aio_nbytes);
}

DAYU_EXPORT int aio_read(struct aiocb *request)
{
    submitting(request, TRACE_READ);
    return NEXT(aio_read)(request);
}

DAYU_EXPORT int aio_write(struct aiocb *request)
{
    submitting(request, TRACE_WRITE);
    return NEXT(aio_write)(request);
}

DAYU_EXPORT int lio_listio(int mode, struct aiocb *const requests[restrict], int count,
                           struct sigevent *restrict event)
{
    for (int i = 0; i < count; i++)
        if (requests[i] && requests[i]->aio_lio_opcode != LIO_NOP)
            submitting(requests[i],
                       requests[i]->aio_lio_opcode == LIO_READ ? TRACE_READ : TRACE_WRITE);
    return NEXT(lio_listio)(mode, requests, count, event);
}

ssize_t pread64(int, void *, size_t, off64_t) SAME_AS(pread);
ssize_t __pread64_chk(int, void *, size_t, off64_t, size_t) SAME_AS(__pread_chk);
ssize_t preadv64(int, const struct iovec *, int, off64_t) SAME_AS(preadv);
ssize_t preadv64v2(int, const struct iovec *, int, off64_t, int) SAME_AS(preadv2);
ssize_t pwrite64(int, const void *, size_t, off64_t) SAME_AS(pwrite);
ssize_t pwritev64(int, const struct iovec *, int, off64_t) SAME_AS(pwritev);
ssize_t pwritev64v2(int, const struct iovec *, int, off64_t, int) SAME_AS(pwritev2);
int aio_read64(struct aiocb64 *) SAME_AS(aio_read);
int aio_write64(struct aiocb64 *) SAME_AS(aio_write);
int lio_listio64(int, struct aiocb64 *const[restrict], int, struct sigevent *restrict)
    SAME_AS(lio_listio);
