/* The stdio calls at which a stream is settled. fprintf, fgets, getc and the like need no wrapper:
 * what they moved shows in the position at the next of these. */
#include "next.h"
#include "paths.h"
#include "stream.h"

#include <errno.h>
#include <stddef.h>
#include <unistd.h>

/* With optimisation, glibc defines these as macros. */
#undef fread_unlocked
#undef fwrite_unlocked

/* What _FORTIFY_SOURCE calls. */
size_t __fread_chk(void *buffer, size_t room, size_t size, size_t count, FILE *file);
size_t __fread_unlocked_chk(void *buffer, size_t room, size_t size, size_t count, FILE *file);

/* fileno would set errno for a stream in memory. */
static int number_of(const FILE *file)
{
    return file ? file->_fileno : -1;
}

static struct descriptor *traced(const FILE *file)
{
    struct descriptor *descriptor = descriptor_find(number_of(file));
    return descriptor && descriptor->stream.file == file ? descriptor : NULL;
}

static bool makes_fresh(const char *path, const char *mode)
{
    if (mode[0] != 'a' || !path || !tracer_started())
        return mode[0] == 'w';

    int saved_errno = errno;
    bool absent = access(path, F_OK) != 0 && errno == ENOENT;
    errno = saved_errno;
    return absent;
}

static FILE *opened(FILE *file, const char *path, bool fresh, int64_t began)
{
    descriptor_opened(number_of(file), path, fresh, began);
    stream_register(number_of(file), file);
    return file;
}

DAYU_EXPORT FILE *fopen(const char *path, const char *mode)
{
    bool fresh = makes_fresh(path, mode);
    int64_t began = tracer_now();
    return opened(NEXT(fopen)(path, mode), path, fresh, began);
}

DAYU_EXPORT FILE *freopen(const char *path, const char *mode, FILE *file)
{
    SCOPED_PATH old_path = dayu_record_borrow_path();
    bool fresh = makes_fresh(path, mode);
    struct closing closing = descriptor_closing_stream(number_of(file), old_path);
    int64_t began = tracer_now();

    FILE *result = NEXT(freopen)(path, mode, file);
    descriptor_closed_stream(closing, old_path);
    return opened(result, path, fresh, began);
}

DAYU_EXPORT FILE *fdopen(int number, const char *mode)
{
    FILE *file = NEXT(fdopen)(number, mode);
    if (file) {
        descriptor_adopt(number);
        stream_register(number, file);
    }
    return file;
}

DAYU_EXPORT int fclose(FILE *file)
{
    SCOPED_PATH path = dayu_record_borrow_path();
    struct closing closing = descriptor_closing_stream(number_of(file), path);
    int result = NEXT(fclose)(file);
    descriptor_closed_stream(closing, path);
    return result;
}

static void settle(struct descriptor *descriptor, int64_t began)
{
    if (descriptor && tracer_enter()) {
        stream_settle(descriptor, began);
        tracer_leave();
    }
}

/* A call that the buffer can serve is left to a later settling, and so costs nearly nothing. */
struct call {
    struct descriptor *descriptor;
    int64_t began;
};

static struct call begin(const FILE *file, bool reaches_kernel)
{
    struct descriptor *descriptor = reaches_kernel ? traced(file) : NULL;
    return (struct call){descriptor, descriptor ? dayu_record_now() : 0};
}

static struct call begin_read(const FILE *file, size_t bytes)
{
    return begin(file, bytes > 0 && (ptrdiff_t)bytes > file->_IO_read_end - file->_IO_read_ptr);
}

static struct call begin_write(const FILE *file, size_t bytes)
{
    return begin(file, bytes > 0 && (ptrdiff_t)bytes > file->_IO_write_end - file->_IO_write_ptr);
}

static size_t end(struct call call, size_t result)
{
    settle(call.descriptor, call.began);
    return result;
}

DAYU_EXPORT size_t fread(void *buffer, size_t size, size_t count, FILE *file)
{
    struct call call = begin_read(file, size * count);
    return end(call, NEXT(fread)(buffer, size, count, file));
}

DAYU_EXPORT size_t fread_unlocked(void *buffer, size_t size, size_t count, FILE *file)
{
    struct call call = begin_read(file, size * count);
    return end(call, NEXT(fread_unlocked)(buffer, size, count, file));
}

DAYU_EXPORT size_t __fread_chk(void *buffer, size_t room, size_t size, size_t count, FILE *file)
{
    struct call call = begin_read(file, size * count);
    return end(call, NEXT(__fread_chk)(buffer, room, size, count, file));
}

DAYU_EXPORT size_t __fread_unlocked_chk(void *buffer, size_t room, size_t size, size_t count,
                                        FILE *file)
{
    struct call call = begin_read(file, size * count);
    return end(call, NEXT(__fread_unlocked_chk)(buffer, room, size, count, file));
}

DAYU_EXPORT size_t fwrite(const void *buffer, size_t size, size_t count, FILE *file)
{
    struct call call = begin_write(file, size * count);
    return end(call, NEXT(fwrite)(buffer, size, count, file));
}

DAYU_EXPORT size_t fwrite_unlocked(const void *buffer, size_t size, size_t count, FILE *file)
{
    struct call call = begin_write(file, size * count);
    return end(call, NEXT(fwrite_unlocked)(buffer, size, count, file));
}

DAYU_EXPORT int fflush(FILE *file)
{
    settle(traced(file), -1);
    return NEXT(fflush)(file);
}

DAYU_EXPORT int fflush_unlocked(FILE *file)
{
    settle(traced(file), -1);
    return NEXT(fflush_unlocked)(file);
}

static struct descriptor *begin_seek(const FILE *file)
{
    struct descriptor *descriptor = traced(file);
    settle(descriptor, -1);
    return descriptor;
}

static int end_seek(struct descriptor *descriptor, int result)
{
    if (descriptor && tracer_enter()) {
        stream_mark(descriptor);
        tracer_leave();
    }
    return result;
}

DAYU_EXPORT int fseeko(FILE *file, off_t offset, int whence)
{
    struct descriptor *descriptor = begin_seek(file);
    return end_seek(descriptor, NEXT(fseeko)(file, offset, whence));
}

DAYU_EXPORT int fsetpos(FILE *file, const fpos_t *position)
{
    struct descriptor *descriptor = begin_seek(file);
    return end_seek(descriptor, NEXT(fsetpos)(file, position));
}

DAYU_EXPORT void rewind(FILE *file)
{
    struct descriptor *descriptor = begin_seek(file);
    NEXT(rewind)(file);
    end_seek(descriptor, 0);
}

FILE *fopen64(const char *, const char *) SAME_AS(fopen);
FILE *freopen64(const char *, const char *, FILE *) SAME_AS(freopen);
int fseek(FILE *, long, int) SAME_AS(fseeko);
int fseeko64(FILE *, off64_t, int) SAME_AS(fseeko);
int fsetpos64(FILE *, const fpos64_t *) SAME_AS(fsetpos);
