/* The calls that rename, link, remove and resize files. */
#include "descriptor.h"
#include "document.h"
#include "filter.h"
#include "next.h"
#include "paths.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool enter(void)
{
    return !dayu_record_hidden() && tracer_enter_to_change();
}

/* Takes the event's kind, paths, number and starting time. */
static void record(struct trace_event event)
{
    event.busy = dayu_record_now() - event.time;
    event.task = dayu_record_task();
    event.stack = dayu_record_stack();
    dayu_record_append(TRACE_EVENT, &event);
}

static mode_t type_of(int at, const char *name)
{
    struct stat status;
    return fstatat(at, name, &status, AT_SYMLINK_NOFOLLOW) == 0 ? status.st_mode & S_IFMT : 0;
}

/* Two names of one call, each relative to a folder's descriptor. */
struct names {
    int old_at;
    const char *old_name;
    int new_at;
    const char *new_name;
    int64_t began;
};

/* A swap is told as three renames, by way of a name that no file can have. */
static void record_swap(const char *first, const char *second, int64_t began)
{
    static const char aside[] = "/dev/null/swapped";
    const char *const steps[][2] = {{first, aside}, {second, first}, {aside, second}};

    for (int i = 0; i < 3; i++)
        record((struct trace_event){.kind = TRACE_EVENT_FILE_RENAME,
                                    .path = steps[i][0],
                                    .text = steps[i][1],
                                    .time = i == 0 ? began : dayu_record_now()});
}

static void record_new_name(const struct names *names, enum trace_event_kind kind, bool swap)
{
    SCOPED_PATH old_path = dayu_record_borrow_path();
    SCOPED_PATH new_path = dayu_record_borrow_path();
    mode_t type = type_of(names->new_at, names->new_name);

    /* The type is unknown if someone has moved the file on already. */
    if ((type && type != S_IFREG && type != S_IFDIR) ||
        !path_of_entry(names->old_at, names->old_name, old_path) ||
        !path_of_entry(names->new_at, names->new_name, new_path) ||
        (!filter_wants(old_path) && !filter_wants(new_path)))
        return;
    if (swap)
        record_swap(old_path, new_path, names->began);
    else
        record((struct trace_event){
            .kind = kind, .path = old_path, .text = new_path, .time = names->began});
    if (document_has_name(new_path))
        document_record(new_path);
}

static int named(const struct names *names, enum trace_event_kind kind, bool swap, int result)
{
    if (result == 0 && enter()) {
        record_new_name(names, kind, swap);
        tracer_leave();
    }
    return result;
}

DAYU_EXPORT int rename(const char *old_name, const char *new_name)
{
    const struct names names = {AT_FDCWD, old_name, AT_FDCWD, new_name, tracer_now()};
    return named(&names, TRACE_EVENT_FILE_RENAME, false, NEXT(rename)(old_name, new_name));
}

DAYU_EXPORT int renameat(int old_at, const char *old_name, int new_at, const char *new_name)
{
    const struct names names = {old_at, old_name, new_at, new_name, tracer_now()};
    int result = NEXT(renameat)(old_at, old_name, new_at, new_name);
    return named(&names, TRACE_EVENT_FILE_RENAME, false, result);
}

DAYU_EXPORT int renameat2(int old_at, const char *old_name, int new_at, const char *new_name,
                          unsigned flags)
{
    const struct names names = {old_at, old_name, new_at, new_name, tracer_now()};
    int result = NEXT(renameat2)(old_at, old_name, new_at, new_name, flags);
    return named(&names, TRACE_EVENT_FILE_RENAME, flags & RENAME_EXCHANGE, result);
}

DAYU_EXPORT int link(const char *old_name, const char *new_name)
{
    const struct names names = {AT_FDCWD, old_name, AT_FDCWD, new_name, tracer_now()};
    return named(&names, TRACE_EVENT_FILE_LINK, false, NEXT(link)(old_name, new_name));
}

DAYU_EXPORT int linkat(int old_at, const char *old_name, int new_at, const char *new_name,
                       int flags)
{
    const struct names names = {old_at, old_name, new_at, new_name, tracer_now()};
    int result = NEXT(linkat)(old_at, old_name, new_at, new_name, flags);
    return named(&names, TRACE_EVENT_FILE_LINK, false, result);
}

struct removal {
    int at;
    const char *name;
    bool is_file;
    int64_t began;
};

static struct removal removing(int at, const char *name)
{
    struct removal removal = {.at = at, .name = name};

    if (enter()) {
        removal.is_file = type_of(at, name) == S_IFREG;
        removal.began = dayu_record_now();
        tracer_leave();
    }
    return removal;
}

static int removed(struct removal removal, int result)
{
    if (result != 0 || !removal.is_file || !tracer_enter())
        return result;
    SCOPED_PATH path = dayu_record_borrow_path();
    if (path_of_entry(removal.at, removal.name, path) && filter_wants(path))
        record((struct trace_event){
            .kind = TRACE_EVENT_FILE_REMOVE, .path = path, .time = removal.began});
    tracer_leave();
    return result;
}

DAYU_EXPORT int unlink(const char *name)
{
    struct removal removal = removing(AT_FDCWD, name);
    return removed(removal, NEXT(unlink)(name));
}

DAYU_EXPORT int unlinkat(int at, const char *name, int flags)
{
    struct removal removal = removing(at, name);
    return removed(removal, NEXT(unlinkat)(at, name, flags));
}

DAYU_EXPORT int remove(const char *name)
{
    struct removal removal = removing(AT_FDCWD, name);
    return removed(removal, NEXT(remove)(name));
}

static void record_resize(const char *path, off_t size, int64_t began)
{
    record((struct trace_event){
        .kind = TRACE_EVENT_FILE_RESIZE, .path = path, .number = size, .time = began});
}

DAYU_EXPORT int truncate(const char *name, off_t size)
{
    int64_t began = tracer_now();
    int result = NEXT(truncate)(name, size);

    if (result == 0 && enter()) {
        SCOPED_PATH path = dayu_record_borrow_path();
        if (dayu_record_resolve(name, path) && filter_wants(path))
            record_resize(path, size, began);
        tracer_leave();
    }
    return result;
}

DAYU_EXPORT int ftruncate(int number, off_t size)
{
    struct stat status;
    int64_t began = tracer_now();
    int result = NEXT(ftruncate)(number, size);
    struct descriptor *descriptor = descriptor_find(number);

    if (result == 0 && descriptor && enter()) {
        SCOPED_PATH path = dayu_record_borrow_path();
        descriptor->stream.file_end = size;
        bool has_name = fstat(number, &status) == 0 && status.st_nlink > 0;
        if (has_name && descriptor_row(descriptor) && path_of_descriptor(number, path))
            record_resize(path, size, began);
        tracer_leave();
    }
    return result;
}

int truncate64(const char *, off64_t) SAME_AS(truncate);
int ftruncate64(int, off64_t) SAME_AS(ftruncate);
