/* The calls that map files into memory, and those that widen a mapping later. Allocators make them
 * while they start, when dlsym could call them again, so until then they go to the kernel. */
#include "next.h"
#include "transfer.h"

#include "record/runs.h"

#include <stdarg.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_MAPPINGS = 1024 };

/* A mapping may outlive its descriptor, so it keeps the file's row. */
struct mapping {
    _Atomic uintptr_t start; /* 0: the place is free */
    int64_t length, offset;
    int64_t inode;
    int number;
    int32_t file;
    unsigned epoch;
    bool shared, writable;
};

static struct mapping mappings[MAX_MAPPINGS];
static atomic_int places_used;

static void remember(const struct mapping *mapping)
{
    for (int place = 0; place < MAX_MAPPINGS; place++) {
        uintptr_t free = 0;
        if (!atomic_compare_exchange_strong(&mappings[place].start, &free, mapping->start))
            continue;
        mappings[place] = *mapping;
        int used = places_used;
        while (used <= place && !atomic_compare_exchange_weak(&places_used, &used, place + 1))
            continue;
        return;
    }
}

/* The first mapping after `after`, which may be NULL, that has a part within the range. */
static struct mapping *next_within(struct mapping *after, const void *address, size_t length)
{
    uintptr_t from = (uintptr_t)address;
    for (struct mapping *each = after ? after + 1 : mappings; each < mappings + places_used; each++)
        if (each->start && each->start < from + length && from < each->start + each->length)
            return each;
    return NULL;
}

static void forget_within(const void *address, size_t length)
{
    uintptr_t from = (uintptr_t)address;
    for (struct mapping *each = NULL; (each = next_within(each, address, length));)
        if (from <= each->start && each->start + each->length <= from + length)
            each->start = 0;
}

/* Records that `length` bytes, from `skip` into the mapping, may be read or written. */
static void record(const struct mapping *mapping, enum trace_action action, int64_t skip,
                   int64_t length)
{
    struct descriptor *descriptor = descriptor_find(mapping->number);
    struct stat status;
    struct trace_request request = {
        .file = mapping->file,
        .action = action,
        .basis = TRACE_BASIS_MAPPED,
        .offset = mapping->offset + skip,
        .size = length,
        .time = dayu_record_now(),
    };
    if (!descriptor || descriptor->inode != mapping->inode) {
        if (mapping->epoch == dayu_record_epoch)
            dayu_record_request(&(struct dayu_run){0}, &request);
        return;
    }
    int64_t rest = fstat(mapping->number, &status) == 0 ? status.st_size - request.offset : 0;
    /* A writer may map beyond the end, and extend the file later. */
    if (rest < length && (rest > 0 || !mapping->writable))
        request.size = rest;
    /* A file that was empty holds nothing but what this process put there. */
    bool is_own = action == TRACE_READ && mapping->writable && descriptor->open_size == 0;
    if (request.size > 0 && !is_own)
        transfer_record(descriptor, &request);
}

static void record_use(const struct mapping *mapping, int64_t skip, int64_t length)
{
    record(mapping, TRACE_READ, skip, length);
    if (mapping->writable)
        record(mapping, TRACE_WRITE, skip, length);
}

DAYU_EXPORT void *mmap(void *address, size_t length, int protection, int flags, int number,
                       off_t offset)
{
    if (!tracer_started())
        return (void *)syscall(SYS_mmap, address, length, (long)protection, (long)flags,
                               (long)number, offset);

    void *result = NEXT(mmap)(address, length, protection, flags, number, offset);
    if (result == MAP_FAILED)
        return result;
    forget_within(result, length);

    /* A descriptor of unknown origin is not adopted here: it is shm_open's. */
    struct descriptor *descriptor = flags & MAP_ANONYMOUS ? NULL : descriptor_find(number);
    if (descriptor && tracer_enter()) {
        const struct trace_file *row = descriptor_row(descriptor);
        const struct mapping mapping = {
            .start = (uintptr_t)result,
            .length = (int64_t)length,
            .offset = offset,
            .inode = descriptor->inode,
            .number = number,
            .file = row ? row->id : 0,
            .epoch = dayu_record_epoch,
            .shared = flags & MAP_SHARED,
            .writable = (flags & MAP_SHARED) && (protection & PROT_WRITE),
        };
        record_use(&mapping, 0, mapping.length);
        if (row)
            remember(&mapping);
        tracer_leave();
    }
    return result;
}

DAYU_EXPORT void *mremap(void *address, size_t old_length, size_t length, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    void *target = flags & ~MREMAP_MAYMOVE ? va_arg(rest, void *) : NULL;
    va_end(rest);
    if (!tracer_started())
        return (void *)syscall(SYS_mremap, address, old_length, length, (long)flags, target);

    struct mapping *known = next_within(NULL, address, 1);
    struct mapping mapping = known ? *known : (struct mapping){0};
    void *result = NEXT(mremap)(address, old_length, length, flags, target);
    if (result == MAP_FAILED || !known || !mapping.start || !tracer_enter())
        return result;
    if (known->start == mapping.start)
        forget_within(address, old_length);
    mapping.offset += (int64_t)((uintptr_t)address - mapping.start);
    mapping.start = (uintptr_t)result;
    mapping.length = (int64_t)length;
    if (length > old_length)
        record_use(&mapping, (int64_t)old_length, (int64_t)(length - old_length));
    remember(&mapping);
    tracer_leave();
    return result;
}

DAYU_EXPORT int mprotect(void *address, size_t length, int protection)
{
    if (!tracer_started())
        return (int)syscall(SYS_mprotect, address, length, (long)protection);

    int result = NEXT(mprotect)(address, length, protection);
    if (result != 0 || !(protection & PROT_WRITE) || !tracer_enter())
        return result;
    for (struct mapping *each = NULL; (each = next_within(each, address, length));) {
        int64_t from = (int64_t)((uintptr_t)address - each->start);
        int64_t to = from + (int64_t)length < each->length ? from + (int64_t)length : each->length;
        from = from > 0 ? from : 0;
        each->writable = each->shared;
        if (each->shared)
            record(each, TRACE_WRITE, from, to - from);
    }
    tracer_leave();
    return result;
}

DAYU_EXPORT int munmap(void *address, size_t length)
{
    if (!tracer_started())
        return (int)syscall(SYS_munmap, address, length);

    /* Another thread may get the addresses as soon as they are free. */
    forget_within(address, length);
    return NEXT(munmap)(address, length);
}

void *mmap64(void *, size_t, int, int, int, off64_t) SAME_AS(mmap);
