/* The calls that set a file's time. Unrecorded, each would look like an edit by someone else. */
#include "filter.h"
#include "next.h"
#include "paths.h"
#include "tracer.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <utime.h>

/* The file `name` in the folder `at` or, without a name, the descriptor `at`. */
struct touch {
    int at;
    const char *name;
    int64_t before; /* its modification time; 0: it is no file to trace */
};

static int64_t time_of(const struct touch *touch)
{
    struct stat status;
    int result =
        touch->name ? fstatat(touch->at, touch->name, &status, 0) : fstat(touch->at, &status);
    return result == 0 && S_ISREG(status.st_mode)
               ? (int64_t)((uint64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec)
               : 0;
}

static struct touch touching(int at, const char *name)
{
    struct touch touch = {at, name, 0};
    if (!dayu_record_hidden() && tracer_enter_to_change()) {
        touch.before = time_of(&touch);
        tracer_leave();
    }
    return touch;
}

static void record(const struct touch *touch)
{
    SCOPED_PATH entry = dayu_record_borrow_path();
    SCOPED_PATH path = dayu_record_borrow_path();
    bool found = touch->name ? path_of_entry(touch->at, touch->name, entry) &&
                                   dayu_record_resolve(entry, path)
                             : path_of_descriptor(touch->at, path);
    int64_t after = time_of(touch);
    if (!found || !after || after == touch->before || !filter_wants(path))
        return;
    char before[24];
    snprintf(before, sizeof before, "%lld", (long long)touch->before);
    struct trace_event event = {.kind = TRACE_EVENT_FILE_TOUCH,
                                .path = path,
                                .text = before,
                                .number = after,
                                .time = dayu_record_now(),
                                .task = dayu_record_task()};
    dayu_record_append(TRACE_EVENT, &event);
}

static int touched(struct touch touch, int result)
{
    if (result == 0 && touch.before && tracer_enter()) {
        record(&touch);
        tracer_leave();
    }
    return result;
}

DAYU_EXPORT int utimensat(int at, const char *name, const struct timespec times[2], int flags)
{
    struct touch touch = touching(at, name);
    return touched(touch, NEXT(utimensat)(at, name, times, flags));
}

DAYU_EXPORT int futimens(int number, const struct timespec times[2])
{
    struct touch touch = touching(number, NULL);
    return touched(touch, NEXT(futimens)(number, times));
}

DAYU_EXPORT int futimes(int number, const struct timeval times[2])
{
    struct touch touch = touching(number, NULL);
    return touched(touch, NEXT(futimes)(number, times));
}

DAYU_EXPORT int utimes(const char *name, const struct timeval times[2])
{
    struct touch touch = touching(AT_FDCWD, name);
    return touched(touch, NEXT(utimes)(name, times));
}

DAYU_EXPORT int lutimes(const char *name, const struct timeval times[2])
{
    struct touch touch = touching(AT_FDCWD, name);
    return touched(touch, NEXT(lutimes)(name, times));
}

DAYU_EXPORT int utime(const char *name, const struct utimbuf *times)
{
    struct touch touch = touching(AT_FDCWD, name);
    return touched(touch, NEXT(utime)(name, times));
}
