#include "descriptor.h"

#include "document.h"
#include "filter.h"
#include "next.h"
#include "paths.h"
#include "stream.h"

#include "record/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

/* Pages of entries are mapped on demand and never freed, so that readers need no lock. */
enum { PAGE_ENTRIES = 256, PAGE_COUNT = 4096 };
static struct descriptor first_page[PAGE_ENTRIES];
static struct descriptor *_Atomic pages[PAGE_COUNT] = {first_page};
static atomic_int highest_traced = -1;

static struct descriptor *existing_entry(int number)
{
    if (number < 0 || number >= PAGE_ENTRIES * PAGE_COUNT)
        return NULL;
    struct descriptor *page = pages[number / PAGE_ENTRIES];
    return page ? &page[number % PAGE_ENTRIES] : NULL;
}

struct descriptor *descriptor_entry(int number)
{
    struct descriptor *entry = existing_entry(number);
    if (entry || number < 0 || number >= PAGE_ENTRIES * PAGE_COUNT)
        return entry;

    struct descriptor *none = NULL;
    struct descriptor *page = NEXT(mmap)(NULL, sizeof first_page, PROT_READ | PROT_WRITE,
                                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED)
        return NULL;
    if (!atomic_compare_exchange_strong(&pages[number / PAGE_ENTRIES], &none, page))
        munmap(page, sizeof first_page);
    return existing_entry(number);
}

static enum descriptor_state state_of(int number)
{
    const struct descriptor *entry = existing_entry(number);
    return entry ? entry->state : DESCRIPTOR_UNKNOWN;
}

struct descriptor *descriptor_find(int number)
{
    return state_of(number) == DESCRIPTOR_TRACED ? existing_entry(number) : NULL;
}

struct descriptor *descriptor_watched(int number)
{
    return state_of(number) == DESCRIPTOR_WATCHED ? existing_entry(number) : NULL;
}

struct descriptor *descriptor_next(int number)
{
    for (; number <= highest_traced; number++)
        if (state_of(number) == DESCRIPTOR_TRACED)
            return existing_entry(number);
    return NULL;
}

static void set_aside(int number, enum descriptor_state state)
{
    struct descriptor *entry = descriptor_entry(number);
    if (entry) {
        entry->number = number;
        entry->state = state;
    }
}

void descriptor_ignore(int number)
{
    set_aside(number, DESCRIPTOR_IGNORED);
}

static int mode_of(int flags)
{
    int mode = flags & O_APPEND ? TRACE_MODE_APPEND : 0;
    if ((flags & O_ACCMODE) != O_WRONLY)
        mode |= TRACE_MODE_READ;
    if ((flags & O_ACCMODE) != O_RDONLY)
        mode |= TRACE_MODE_WRITE;
    return mode;
}

/* Decides whether to trace a descriptor, and gives its path and stamp if so. */
static struct descriptor *examine(int number, int mode, int64_t opened, char *path,
                                  struct dayu_stamp *stamp)
{
    struct descriptor *entry = descriptor_entry(number);
    if (!entry || (*stamp = dayu_record_stamp(number, NULL)).size < 0)
        return NULL;
    bool wanted = stamp->regular && !stamp->unlinked && path_of_descriptor(number, path) &&
                  filter_wants(path);
    int flags = wanted ? NEXT(fcntl)(number, F_GETFL) : 0;
    if (!wanted || (flags & O_PATH)) {
        entry->state = DESCRIPTOR_IGNORED;
        return NULL;
    }

    entry->number = number;
    entry->mode = mode | mode_of(flags);
    entry->is_document = document_has_name(path);
    entry->awaits_netcdf = false;
    entry->recorded = false;
    entry->inode = stamp->inode;
    entry->opened = opened;
    entry->open_size = stamp->size;
    entry->open_mtime = stamp->mtime;
    entry->row = NULL;
    entry->stream.file_end = stamp->size;
    stream_mark(entry);
    entry->state = DESCRIPTOR_TRACED;

    int highest = highest_traced;
    while (highest < number && !atomic_compare_exchange_weak(&highest_traced, &highest, number))
        continue;
    return entry;
}

static void describe(struct descriptor *entry, const char *path, const struct dayu_stamp *stamp,
                     int64_t busy)
{
    const struct trace_file row = {
        .path = path,
        .layer = TRACE_LAYER_PLAIN,
        .mode = entry->mode,
        .opened = entry->recorded ? dayu_record_now() : entry->opened,
        .busy = busy,
    };
    struct trace_file *stored = dayu_record_file_add(&row, stamp, entry->number);

    /* A stream may have written by the time that its row is needed. */
    if (stored && !entry->recorded) {
        stored->open_size = entry->open_size;
        stored->open_mtime = entry->open_mtime;
    }
    entry->mode = (entry->mode & ~TRACE_MODE_FRESH) | TRACE_MODE_INHERITED;
    entry->recorded = true;
    entry->row = stored;
    entry->epoch = dayu_record_epoch;
}

static struct trace_file *current_row(const struct descriptor *entry)
{
    return entry->epoch == dayu_record_epoch ? entry->row : NULL;
}

static void describe_again(struct descriptor *entry)
{
    SCOPED_PATH path = dayu_record_borrow_path();

    while (atomic_exchange(&entry->describing, true))
        sched_yield();
    if (!current_row(entry)) {
        struct dayu_stamp stamp = dayu_record_stamp(entry->number, NULL);
        if (stamp.regular && !stamp.unlinked && stamp.inode == entry->inode &&
            path_of_descriptor(entry->number, path))
            describe(entry, path, &stamp, 0);
    }
    if (!current_row(entry))
        entry->state = DESCRIPTOR_IGNORED;
    entry->describing = false;
}

struct trace_file *descriptor_row(struct descriptor *descriptor)
{
    if (!current_row(descriptor))
        describe_again(descriptor);
    return current_row(descriptor);
}

void descriptor_add_mode(struct descriptor *descriptor, enum trace_mode mode)
{
    struct trace_file *row = descriptor_row(descriptor);
    descriptor->mode |= (int)mode;
    if (row)
        row->mode |= (int32_t)mode;
}

/* Takes the row away from its entry, to end it. One that was only inherited has none. */
static struct trace_file *take_row(struct descriptor *entry)
{
    bool has_row = entry->recorded && entry->row;
    struct trace_file *row = has_row ? descriptor_row(entry) : NULL;
    entry->row = NULL;
    return row;
}

static bool wrote_document(const struct descriptor *entry)
{
    return entry->is_document && (entry->mode & TRACE_MODE_WRITE);
}

static void record_document(int number)
{
    SCOPED_PATH path = dayu_record_borrow_path();
    if (path_of_descriptor(number, path))
        document_record(path);
}

static struct trace_file *stamp(struct descriptor *entry)
{
    struct trace_file *row = take_row(entry);
    if (row)
        dayu_record_file_close(row, entry->number, NULL);
    if (row && wrote_document(entry))
        record_document(entry->number);
    if ((entry->mode & TRACE_MODE_NETCDF3) && (entry->mode & TRACE_MODE_WRITE))
        document_record_header(entry, row, true);
    return row;
}

void descriptor_stamp(struct descriptor *descriptor)
{
    stamp(descriptor);
}

void descriptor_inherit(struct descriptor *descriptor)
{
    descriptor->describing = false;
    descriptor->row = NULL;
    descriptor->recorded = false;
    descriptor->opened = dayu_record_now();
    descriptor->mode = (descriptor->mode & ~TRACE_MODE_FRESH) | TRACE_MODE_INHERITED;
}

/* A stream that was closed behind our back must not be read again. Programs do close and reopen the
 * descriptors under the standard streams, which live on. */
static void untie_stream(int number)
{
    struct descriptor *entry = existing_entry(number);
    if (entry && number > STDERR_FILENO)
        entry->stream.file = NULL;
}

static void trace_opening(int number, const char *given_path, bool fresh, int64_t began)
{
    SCOPED_PATH path = dayu_record_borrow_path();
    int64_t busy = dayu_record_now() - began;
    struct dayu_stamp stamp;
    struct descriptor *entry = examine(number, fresh ? TRACE_MODE_FRESH : 0, began, path, &stamp);

    if (!entry)
        return;
    entry->given_path_hash = path_hash(given_path ? given_path : path);
    describe(entry, path, &stamp, busy);
    if (entry->is_document && !fresh)
        document_record(path);
}

void descriptor_opened(int number, const char *given_path, bool fresh, int64_t began)
{
    if (number < 0)
        return;
    /* HDF5's files must be known as such even before the start, or they would be adopted. */
    bool watched = dayu_record_watch_claims(given_path);
    if (watched || dayu_record_hidden()) {
        int saved_errno = errno;
        set_aside(number, watched ? DESCRIPTOR_WATCHED : DESCRIPTOR_IGNORED);
        errno = saved_errno;
        return;
    }
    if (!tracer_enter_to_change())
        return;
    untie_stream(number);
    if (given_path && filter_rejects_on_sight(given_path))
        descriptor_ignore(number);
    else
        trace_opening(number, given_path, fresh, began);
    tracer_leave();
}

static void adopt(int number)
{
    SCOPED_PATH path = dayu_record_borrow_path();
    examine(number, TRACE_MODE_INHERITED, dayu_record_now(), path, &(struct dayu_stamp){0});
}

struct descriptor *descriptor_adopt(int number)
{
    if (number >= 0 && state_of(number) == DESCRIPTOR_UNKNOWN && tracer_started() &&
        !dayu_record_hidden() && tracer_enter_to_change()) {
        untie_stream(number);
        adopt(number);
        tracer_leave();
    }
    return descriptor_find(number);
}

void descriptor_duplicated(int from, int to)
{
    if (to < 0 || from == to || !tracer_enter_to_change())
        return;
    if (state_of(from) == DESCRIPTOR_IGNORED || state_of(from) == DESCRIPTOR_WATCHED)
        set_aside(to, state_of(from));
    else
        adopt(to);
    tracer_leave();
}

/* If `path` is given and the file may yet be written, fills it in and leaves the stamping to the
 * caller. */
static struct closing give_up(int number, char *path)
{
    struct closing closing = {0};
    struct descriptor *entry = existing_entry(number);

    if (!entry || entry->state == DESCRIPTOR_UNKNOWN || tracer_in_vfork_child())
        return closing;
    if (entry->state == DESCRIPTOR_TRACED && tracer_enter()) {
        stream_settle_last(entry, path != NULL);
        closing.by_path = path && (entry->mode & TRACE_MODE_WRITE);
        if (!closing.by_path)
            closing.row = stamp(entry);
        else if (path_of_descriptor(number, path))
            closing.row = take_row(entry);
        closing.epoch = dayu_record_epoch;
        closing.began = dayu_record_now();
        tracer_leave();
    }
    entry->state = DESCRIPTOR_UNKNOWN;
    return closing;
}

struct closing descriptor_closing(int number)
{
    return give_up(number, NULL);
}

struct closing descriptor_closing_stream(int number, char *path)
{
    struct closing closing = give_up(number, path);
    struct descriptor *entry = existing_entry(number);
    if (entry)
        entry->stream.file = NULL;
    return closing;
}

void descriptor_closed(struct closing closing)
{
    if (closing.row && closing.epoch == dayu_record_epoch)
        closing.row->busy += dayu_record_now() - closing.began;
    dayu_record_settle(closing.row, closing.epoch);
}

void descriptor_closed_stream(struct closing closing, const char *path)
{
    if (closing.by_path && closing.row && closing.epoch == dayu_record_epoch && tracer_enter()) {
        int64_t returned = dayu_record_now();
        dayu_record_file_close(closing.row, -1, path);
        if ((closing.row->mode & TRACE_MODE_WRITE) && document_has_name(path))
            document_record(path);
        closing.began += dayu_record_now() - returned; /* the tracer's own time */
        tracer_leave();
    }
    descriptor_closed(closing);
}

void descriptor_closing_range(unsigned first, unsigned last)
{
    if (tracer_in_vfork_child())
        return;
    for (unsigned page = first / PAGE_ENTRIES; page < PAGE_COUNT; page++) {
        for (unsigned i = 0; pages[page] && i < PAGE_ENTRIES; i++) {
            unsigned number = page * PAGE_ENTRIES + i;
            if (number >= first && number <= last)
                descriptor_closed(descriptor_closing((int)number));
        }
    }
}
