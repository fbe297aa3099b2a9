#include "record/segments.h"

#include "record/system.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

#define FIRST_BYTES (8 << 10)
#define USUAL_BYTES (1 << 20)
#define MEMORY_BYTES (8 << 20) /* of all segments that no file backs */
/* Past a GiB each segment is a thousandth of the spool, so this many hold petabytes. */
#define MAX_SEGMENTS 16384

struct segment {
    char *bytes;
    size_t size;
    size_t hint; /* where some record starts, at or before the free space */
    bool in_file;
};

static struct segment *open_segment;
static size_t segment_count;
static uint64_t total_bytes;
static size_t memory_bytes;
static struct segment segments[MAX_SEGMENTS];

/* The size word itself is the reservation, so a reader never meets a hole before a record. A
 * record that does not fit takes the rest as padding. */
struct trace_record *segments_claim(uint32_t size)
{
    struct segment *segment = __atomic_load_n(&open_segment, __ATOMIC_ACQUIRE);
    if (!segment)
        return NULL;
    size_t offset = __atomic_load_n(&segment->hint, __ATOMIC_RELAXED);
    while (offset < segment->size) {
        struct trace_record *record = (struct trace_record *)(segment->bytes + offset);
        size_t room = segment->size - offset;
        uint32_t wanted = size <= room ? size : (uint32_t)room;
        uint32_t taken = 0;
        if (__atomic_compare_exchange_n(&record->size, &taken, wanted, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED)) {
            __atomic_store_n(&segment->hint, offset + wanted, __ATOMIC_RELAXED);
            return wanted == size ? record : NULL;
        }
        offset += taken;
    }
    return NULL;
}

struct trace_record *segments_claim_first(uint32_t size)
{
    struct trace_record *record = (struct trace_record *)(segments->bytes + segments->hint);
    record->size = size;
    segments->hint += size;
    return record;
}

static size_t next_size(uint32_t record_size)
{
    size_t size = total_bytes < USUAL_BYTES ? total_bytes : USUAL_BYTES;
    size_t floors[] = {FIRST_BYTES, total_bytes / 1024,
                       sizeof(struct trace_spool_header) + record_size};
    for (size_t i = 0; i < sizeof floors / sizeof *floors; i++)
        size = size < floors[i] ? floors[i] : size;
    size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

/* A store to a page that the disk has no room for would be a SIGBUS. */
static int allocate(int descriptor, uint64_t offset, size_t size)
{
    static char zeros[1 << 16];
    if (syscall(SYS_fallocate, descriptor, 0, offset, size) == 0)
        return 0;
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)
        return -1;
    for (size_t done = 0; done < size; done += sizeof zeros) {
        size_t part = size - done < sizeof zeros ? size - done : sizeof zeros;
        if (system_write_at(descriptor, zeros, part, offset + done) < 0)
            return -1;
    }
    return 0;
}

static char *map_file(int descriptor, size_t size)
{
    if (allocate(descriptor, total_bytes, size) < 0) {
        system_discard_signal(errno);
        return NULL;
    }
    /* Valgrind fails when it joins mappings that it met under two names of one file. A spare page
     * keeps the first, made before the file was renamed, apart from the second. */
    size_t spare = total_bytes ? 0 : (size_t)getpagesize();
    char *bytes = system_map(NULL, size + spare, descriptor, total_bytes);
    /* This is cheaper than a fault for each page, and fails where a store would raise SIGBUS. */
    if (bytes && madvise(bytes, size, MADV_POPULATE_WRITE) < 0 && errno == EFAULT) {
        munmap(bytes, size + spare);
        errno = ENOSPC;
        return NULL;
    }
    return bytes;
}

/* The file keeps the pages, and a later store brings one back. */
static void release_pages(const struct segment *segment)
{
    if (segment->in_file && segment != segments)
        madvise(segment->bytes, segment->size, MADV_DONTNEED);
}

static void release_old_pages(void)
{
    static size_t turn;
    if (total_bytes < USUAL_BYTES)
        return;
    release_pages(&segments[segment_count - 1]);
    turn = (turn + 1) % segment_count;
    release_pages(&segments[turn]);
}

int segments_add(int descriptor, uint32_t record_size)
{
    size_t size = next_size(record_size);
    bool in_file = descriptor >= 0;
    if (segment_count == MAX_SEGMENTS || (!in_file && memory_bytes + size > MEMORY_BYTES))
        return ENOMEM;
    char *bytes = in_file ? map_file(descriptor, size) : system_map(NULL, size, -1, 0);
    if (!bytes)
        return errno;
    release_old_pages();

    bool first = segment_count == 0;
    segments[segment_count++] =
        (struct segment){bytes, size, first ? sizeof(struct trace_spool_header) : 0, in_file};
    struct trace_spool_header *header = (struct trace_spool_header *)segments->bytes;
    if (first) {
        memcpy(header->magic, TRACE_SPOOL_MAGIC, sizeof header->magic);
        header->version = TRACE_FORMAT_VERSION;
    }
    if (in_file) {
        __atomic_store_n(&header->length, total_bytes + size, __ATOMIC_RELEASE);
        __atomic_store_n(&header->filled, total_bytes, __ATOMIC_RELEASE);
    } else {
        memory_bytes += size;
    }
    total_bytes += size;
    return 0;
}

void segments_open(void)
{
    __atomic_store_n(&open_segment, &segments[segment_count - 1], __ATOMIC_RELEASE);
}

void segments_close(void)
{
    __atomic_store_n(&open_segment, NULL, __ATOMIC_SEQ_CST);
}

bool segments_are_open(void)
{
    return __atomic_load_n(&open_segment, __ATOMIC_RELAXED);
}

void segments_visit(void (*visit)(void *context, enum trace_table table, union trace_row *row),
                    void *context)
{
    size_t offset = sizeof(struct trace_spool_header);
    for (size_t i = 0; i < segment_count; i++, offset = 0) {
        const struct segment *segment = &segments[i];
        while (offset < segment->size) {
            const struct trace_record *record = (const void *)(segment->bytes + offset);
            uint32_t table = __atomic_load_n(&record->table, __ATOMIC_ACQUIRE);
            uint32_t size = __atomic_load_n(&record->size, __ATOMIC_RELAXED);
            union trace_row row;
            if (size == 0 || size > segment->size - offset)
                break;
            if (table && table < TRACE_TABLE_END &&
                trace_record_decode(record, &trace_tables[table], &row))
                visit(context, table, &row);
            offset += size;
        }
        if (total_bytes > USUAL_BYTES)
            release_pages(segment);
    }
}

int segments_move(int descriptor)
{
    uint64_t offset = 0;
    for (size_t i = 0; i < segment_count; i++) {
        const struct segment *segment = &segments[i];
        if (system_write_at(descriptor, segment->bytes, segment->size, offset) < 0 ||
            !system_map(segment->bytes, segment->size, descriptor, offset)) {
            system_discard_signal(errno);
            return errno;
        }
        offset += segment->size;
    }
    return 0;
}

void segments_abandon(void)
{
    segments_close();
    for (size_t i = 0; i < segment_count; i++)
        system_map(segments[i].bytes, segments[i].size, -1, 0);
    segment_count = 0;
    total_bytes = 0;
    memory_bytes = 0;
}
