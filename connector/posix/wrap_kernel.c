/* The calls that leave the moving of bytes to the kernel. */
#include "next.h"
#include "transfer.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where a copy began, given the offset that the call has moved on, if it was given one. */
static int64_t start_of(const off_t *offset, ssize_t moved)
{
    return offset && moved > 0 ? *offset - moved : AT_CURRENT_OFFSET;
}

DAYU_EXPORT ssize_t copy_file_range(int from, off_t *from_offset, int to, off_t *to_offset,
                                    size_t size, unsigned flags)
{
    struct transfer source = transfer_begin(from);
    struct transfer target = transfer_begin(to);
    ssize_t moved = NEXT(copy_file_range)(from, from_offset, to, to_offset, size, flags);
    return transfer_end_copy(source, start_of(from_offset, moved), target,
                             start_of(to_offset, moved), moved);
}

DAYU_EXPORT ssize_t splice(int from, off_t *from_offset, int to, off_t *to_offset, size_t size,
                           unsigned flags)
{
    struct transfer source = transfer_begin(from);
    struct transfer target = transfer_begin(to);
    ssize_t moved = NEXT(splice)(from, from_offset, to, to_offset, size, flags);
    return transfer_end_copy(source, start_of(from_offset, moved), target,
                             start_of(to_offset, moved), moved);
}

DAYU_EXPORT ssize_t sendfile(int to, int from, off_t *from_offset, size_t size)
{
    struct transfer source = transfer_begin(from);
    struct transfer target = transfer_begin(to);
    ssize_t moved = NEXT(sendfile)(to, from, from_offset, size);
    return transfer_end_copy(source, start_of(from_offset, moved), target, AT_CURRENT_OFFSET,
                             moved);
}

/* A length of 0 means the rest of the source. */
static void record_clone(struct transfer target, struct file_clone_range range, int64_t began)
{
    struct transfer source = transfer_begin((int)range.src_fd);
    struct stat status;

    source.began = began;
    if (range.src_length == 0 && fstat((int)range.src_fd, &status) == 0)
        range.src_length = status.st_size - range.src_offset;
    transfer_end_copy(source, (int64_t)range.src_offset, target, (int64_t)range.dest_offset,
                      (ssize_t)range.src_length);
}

DAYU_EXPORT int ioctl(int number, unsigned long command, ...)
{
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);

    if (command != FICLONE && command != FICLONERANGE)
        return NEXT(ioctl)(number, command, argument);

    int64_t began = tracer_now();
    struct transfer target = transfer_begin(number);
    int result = NEXT(ioctl)(number, command, argument);
    if (result == 0 && command == FICLONE)
        record_clone(target, (struct file_clone_range){.src_fd = (int)(intptr_t)argument}, began);
    else if (result == 0)
        record_clone(target, *(struct file_clone_range *)argument, began);
    return result;
}

ssize_t sendfile64(int, int, off64_t *, size_t) SAME_AS(sendfile);
