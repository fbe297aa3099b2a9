/* The calls that make, duplicate and close descriptors. */
#include "descriptor.h"
#include "next.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

/* What _FORTIFY_SOURCE calls, and what older headers do not declare. */
int __open_2(const char *path, int flags);
int __openat_2(int at, const char *path, int flags);
int close_range(unsigned first, unsigned last, int flags);
void closefrom(int first);

struct attempt {
    int64_t began;
    bool fresh; /* if it succeeds, it creates or empties the file */
};

static bool is_absent(int at, const char *path)
{
    int saved_errno = errno;
    bool absent = faccessat(at, path, F_OK, 0) != 0 && errno == ENOENT;
    errno = saved_errno;
    return absent;
}

static struct attempt prepare(int at, const char *path, int flags)
{
    bool fresh = (flags & O_TRUNC) && (flags & O_ACCMODE) != O_RDONLY;

    if (!fresh && (flags & O_CREAT) && tracer_started() && !dayu_record_hidden())
        fresh = (flags & O_EXCL) || is_absent(at, path);
    return (struct attempt){tracer_now(), fresh};
}

static int opened(struct attempt attempt, const char *path, int number)
{
    descriptor_opened(number, path, attempt.fresh, attempt.began);
    return number;
}

static bool takes_permissions(int flags)
{
    return (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
}

DAYU_EXPORT int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t permissions = takes_permissions(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);

    struct attempt attempt = prepare(AT_FDCWD, path, flags);
    return opened(attempt, path, NEXT(open)(path, flags, permissions));
}

DAYU_EXPORT int openat(int at, const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    mode_t permissions = takes_permissions(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);

    struct attempt attempt = prepare(at, path, flags);
    return opened(attempt, path, NEXT(openat)(at, path, flags, permissions));
}

DAYU_EXPORT int __open_2(const char *path, int flags)
{
    struct attempt attempt = prepare(AT_FDCWD, path, flags);
    return opened(attempt, path, NEXT(__open_2)(path, flags));
}

DAYU_EXPORT int __openat_2(int at, const char *path, int flags)
{
    struct attempt attempt = prepare(at, path, flags);
    return opened(attempt, path, NEXT(__openat_2)(at, path, flags));
}

DAYU_EXPORT int creat(const char *path, mode_t permissions)
{
    return open(path, O_WRONLY | O_CREAT | O_TRUNC, permissions);
}

DAYU_EXPORT int mkostemps(char *template, int suffix_length, int flags)
{
    struct attempt attempt = {tracer_now(), true};
    return opened(attempt, template, NEXT(mkostemps)(template, suffix_length, flags));
}

DAYU_EXPORT int mkostemp(char *template, int flags)
{
    return mkostemps(template, 0, flags);
}

DAYU_EXPORT int mkstemps(char *template, int suffix_length)
{
    return mkostemps(template, suffix_length, 0);
}

DAYU_EXPORT int mkstemp(char *template)
{
    return mkostemps(template, 0, 0);
}

DAYU_EXPORT int close(int number)
{
    struct closing closing = descriptor_closing(number);
    int result = NEXT(close)(number);
    descriptor_closed(closing);
    return result;
}

DAYU_EXPORT int close_range(unsigned first, unsigned last, int flags)
{
    const int only_on_exec = 1 << 2; /* CLOSE_RANGE_CLOEXEC */

    if (!(flags & only_on_exec))
        descriptor_closing_range(first, last);
    return NEXT(close_range)(first, last, flags);
}

DAYU_EXPORT void closefrom(int first)
{
    descriptor_closing_range(first < 0 ? 0 : first, UINT_MAX);
    NEXT(closefrom)(first);
}

static int duplicated(int from, int to)
{
    descriptor_duplicated(from, to);
    return to;
}

DAYU_EXPORT int dup(int from)
{
    return duplicated(from, NEXT(dup)(from));
}

DAYU_EXPORT int dup2(int from, int to)
{
    if (from != to)
        descriptor_closed(descriptor_closing(to));
    return duplicated(from, NEXT(dup2)(from, to));
}

DAYU_EXPORT int dup3(int from, int to, int flags)
{
    if (from != to)
        descriptor_closed(descriptor_closing(to));
    return duplicated(from, NEXT(dup3)(from, to, flags));
}

DAYU_EXPORT int fcntl(int number, int command, ...)
{
    /* Like glibc, pass on one word, whatever the command takes. */
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);

    int result = NEXT(fcntl)(number, command, argument);
    if (command == F_DUPFD || command == F_DUPFD_CLOEXEC)
        descriptor_duplicated(number, result);
    return result;
}

int open64(const char *, int, ...) SAME_AS(open);
int openat64(int, const char *, int, ...) SAME_AS(openat);
int __open64_2(const char *, int) SAME_AS(__open_2);
int __openat64_2(int, const char *, int) SAME_AS(__openat_2);
int creat64(const char *, mode_t) SAME_AS(creat);
int mkostemps64(char *, int, int) SAME_AS(mkostemps);
int mkostemp64(char *, int) SAME_AS(mkostemp);
int mkstemps64(char *, int) SAME_AS(mkstemps);
int mkstemp64(char *) SAME_AS(mkstemp);
int fcntl64(int, int, ...) SAME_AS(fcntl);
