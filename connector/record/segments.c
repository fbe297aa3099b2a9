#include "record/segments.h"

#include "record/holds.h"
#include "record/system.h"
#include "trace/hot.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23
#endif

#define USUAL_BYTES (64 << 10) /* small, as one open file keeps its whole segment from the fold */
#define MEMORY_BYTES (8 << 20) /* of all segments that no file backs */
/* A spool that cannot be folded grows by a 64th at a time, so this many segments hold exabytes. */
#define GROWTH_SHARE 64
#define MAX_SEGMENTS 2048

struct segment {
    struct trace_segment *stored;
    size_t size;
    size_t hint;    /* where some record starts, at or before the free space */
    size_t settled; /* the rows before this will change no more */
    struct segment *next;
    unsigned retired_in; /* a turn */
    bool chosen;
};

HOT_DATA static struct spool {
    struct segment *open[2], *current[2]; /* by whether they are lasting */
    struct segment *used, **used_end;     /* in the order of use */
    struct segment *folded;
    struct trace_spool_header *header;
    bool is_open;
    size_t count;
    uint64_t sequence;
    uint64_t file_bytes, memory_bytes;
} spool;

static struct segment segments[MAX_SEGMENTS];

static struct trace_record *record_at(const struct segment *segment, size_t offset)
{
    return (struct trace_record *)((char *)segment->stored + offset);
}

/* The size word itself is the reservation, so a reader never meets a hole before a record. A
 * record that does not fit takes the rest as padding. */
HOT_CODE struct trace_record *segments_claim(bool lasting, uint32_t size)
{
    struct segment *segment = __atomic_load_n(&spool.open[lasting], __ATOMIC_ACQUIRE);
    if (!segment)
        return NULL;
    size_t offset = __atomic_load_n(&segment->hint, __ATOMIC_RELAXED);
    while (offset < segment->size) {
        struct trace_record *record = record_at(segment, offset);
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

static size_t whole_pages(size_t size)
{
    size_t page = (size_t)getpagesize();
    return (size + page - 1) / page * page;
}

static size_t next_size(uint32_t record_size)
{
    uint64_t total = spool.file_bytes + spool.memory_bytes;
    size_t size = total < USUAL_BYTES ? total : USUAL_BYTES;
    size_t floors[] = {total / GROWTH_SHARE, sizeof(struct trace_segment) + record_size};
    for (size_t i = 0; i < sizeof floors / sizeof *floors; i++)
        size = size < floors[i] ? floors[i] : size;
    return whole_pages(size);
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
    if (allocate(descriptor, spool.file_bytes, size) < 0) {
        system_discard_signal(errno);
        return NULL;
    }
    /* Valgrind fails when it joins mappings that it met under two names of one file. A spare page
     * keeps the first, made before the file was renamed, apart from the second. */
    size_t spare = spool.file_bytes ? 0 : (size_t)getpagesize();
    char *bytes = system_map(NULL, size + spare, descriptor, spool.file_bytes);
    /* This is cheaper than a fault for each page, and fails where a store would raise SIGBUS. */
    if (bytes && madvise(bytes, size, MADV_POPULATE_WRITE) < 0 && errno == EFAULT) {
        munmap(bytes, size + spare);
        errno = ENOSPC;
        return NULL;
    }
    return bytes;
}

static char *map_more(int descriptor, size_t size)
{
    errno = ENOMEM;
    if (spool.count == MAX_SEGMENTS || (descriptor < 0 && spool.memory_bytes + size > MEMORY_BYTES))
        return NULL;
    char *bytes = descriptor < 0 ? system_map(NULL, size, -1, 0) : map_file(descriptor, size);
    if (bytes)
        *(descriptor < 0 ? &spool.memory_bytes : &spool.file_bytes) += size;
    return bytes;
}

/* The segment's records are all zeros. */
static void make_current(struct segment *segment, bool lasting)
{
    struct trace_segment *stored = segment->stored;
    *segment = (struct segment){stored, segment->size, sizeof *stored, .settled = sizeof *stored};
    stored->size = segment->size;
    stored->sequence = ++spool.sequence;
    stored->full = 0;
    stored->lasting = lasting;
    __atomic_store_n(&stored->folded, 0, __ATOMIC_RELEASE);
    *spool.used_end = segment;
    spool.used_end = &segment->next;
    spool.current[lasting] = segment;
}

static void add_segment(char *bytes, size_t size, bool lasting)
{
    struct segment *segment = &segments[spool.count++];
    segment->stored = (struct trace_segment *)bytes;
    segment->size = size;
    make_current(segment, lasting);
}

int segments_begin(int descriptor, uint32_t size, struct trace_record **first)
{
    size_t header = sizeof *spool.header, second = whole_pages(1);
    size_t front = whole_pages(header + sizeof(struct trace_segment) + size);
    char *bytes = map_more(descriptor, front + second);
    if (!bytes)
        return errno;
    spool.header = (struct trace_spool_header *)bytes;
    memcpy(spool.header->magic, TRACE_SPOOL_MAGIC, sizeof spool.header->magic);
    spool.header->version = TRACE_FORMAT_VERSION;
    spool.header->length = spool.file_bytes;
    spool.used_end = &spool.used;
    add_segment(bytes + header, front - header, true);
    add_segment(bytes + front, second, false);
    *first = record_at(segments, segments->hint);
    (*first)->size = size;
    segments->hint += size;
    return 0;
}

int segments_add(int descriptor, bool lasting, uint32_t record_size)
{
    size_t size = next_size(record_size);
    char *bytes = map_more(descriptor, size);
    if (!bytes)
        return errno;
    add_segment(bytes, size, lasting);
    __atomic_store_n(&spool.header->length, spool.file_bytes, __ATOMIC_RELEASE);
    return 0;
}

size_t segments_retire(bool lasting)
{
    struct segment *segment = spool.current[lasting];
    if (!segment)
        return 0;
    __atomic_store_n(&spool.open[lasting], NULL, __ATOMIC_SEQ_CST);
    spool.current[lasting] = NULL;
    segment->retired_in = holds_turn();
    __atomic_store_n(&segment->stored->full, 1, __ATOMIC_RELEASE);
    return segment->size;
}

/* The smallest that fits, which leaves the large ones for large records. */
bool segments_reuse(bool lasting, uint32_t size)
{
    struct segment **best = NULL;
    for (struct segment **link = &spool.folded; *link; link = &(*link)->next)
        if ((*link)->size >= sizeof(struct trace_segment) + size &&
            (!best || (*link)->size < (*best)->size))
            best = link;
    if (!best)
        return false;
    struct segment *segment = *best;
    *best = segment->next;
    memset(segment->stored + 1, 0, segment->size - sizeof *segment->stored);
    make_current(segment, lasting);
    return true;
}

static void set_open(bool is_open)
{
    __atomic_store_n(&spool.is_open, is_open, __ATOMIC_SEQ_CST);
    for (int lasting = 0; lasting < 2; lasting++)
        __atomic_store_n(&spool.open[lasting], is_open ? spool.current[lasting] : NULL,
                         __ATOMIC_SEQ_CST);
}

void segments_open(void)
{
    set_open(true);
}

void segments_close(void)
{
    set_open(false);
}

HOT_CODE bool segments_are_open(void)
{
    return __atomic_load_n(&spool.is_open, __ATOMIC_RELAXED);
}

struct trace_spool_header *segments_header(void)
{
    return spool.header;
}

static bool has_settled(struct segment *segment)
{
    while (segment->stored->lasting && segment->settled < segment->size) {
        const struct trace_record *record = record_at(segment, segment->settled);
        uint32_t table = __atomic_load_n(&record->table, __ATOMIC_ACQUIRE);
        if (!record->size || (table && !(table & TRACE_RECORD_SETTLED)))
            return false;
        segment->settled += record->size;
    }
    return true;
}

bool segments_choose(unsigned turn)
{
    bool any = false;
    for (struct segment *segment = spool.used; segment; segment = segment->next) {
        segment->chosen =
            segment->stored->full && segment->retired_in != turn && has_settled(segment);
        any |= segment->chosen;
    }
    return any;
}

void segments_choose_all(void)
{
    for (struct segment *segment = spool.used; segment; segment = segment->next)
        segment->chosen = true;
}

void segments_visit(void (*visit)(void *context, enum trace_table table, union trace_row *row),
                    void *context)
{
    for (const struct segment *segment = spool.used; segment; segment = segment->next) {
        for (size_t offset = sizeof *segment->stored; segment->chosen && offset < segment->size;) {
            const struct trace_record *record = record_at(segment, offset);
            uint32_t table =
                __atomic_load_n(&record->table, __ATOMIC_ACQUIRE) & ~TRACE_RECORD_SETTLED;
            uint32_t size = __atomic_load_n(&record->size, __ATOMIC_RELAXED);
            union trace_row row;
            if (size == 0 || size > segment->size - offset)
                break;
            if (table && table < TRACE_TABLE_END &&
                trace_record_decode(record, &trace_tables[table], &row))
                visit(context, table, &row);
            offset += size;
        }
    }
}

void segments_recycle(uint64_t pages)
{
    struct segment **link = &spool.used;
    for (struct segment *segment; (segment = *link);) {
        if (!segment->chosen) {
            link = &segment->next;
            continue;
        }
        segment->stored->folded = pages;
        *link = segment->next;
        segment->next = spool.folded;
        spool.folded = segment;
    }
    spool.used_end = link;
    __atomic_store_n(&spool.header->folded, pages, __ATOMIC_SEQ_CST);
}

static int write_error(void)
{
    system_discard_signal(errno);
    return errno;
}

int segments_copy(int descriptor)
{
    struct trace_spool_header header = *spool.header;
    header.stale = 1;
    header.length = sizeof header;
    for (const struct segment *segment = spool.used; segment; segment = segment->next) {
        if (system_write_at(descriptor, segment->stored, segment->size, header.length) < 0)
            return write_error();
        header.length += segment->size;
    }
    return system_write_at(descriptor, &header, sizeof header, 0) < 0 ? write_error() : 0;
}

/* The pages of a segment: the first one's begin with the spool's header. */
static size_t pages_of(const struct segment *segment, char **bytes)
{
    size_t header = segment == segments ? sizeof *spool.header : 0;
    *bytes = (char *)segment->stored - header;
    return header + segment->size;
}

int segments_move(int descriptor)
{
    uint64_t offset = 0;
    for (size_t i = 0; i < spool.count; i++) {
        char *bytes;
        size_t size = pages_of(&segments[i], &bytes);
        if (system_write_at(descriptor, bytes, size, offset) < 0 ||
            !system_map(bytes, size, descriptor, offset))
            return write_error();
        offset += size;
    }
    spool.header->length = spool.file_bytes = offset;
    spool.memory_bytes = 0;
    return 0;
}

void segments_abandon(void)
{
    segments_close();
    for (size_t i = 0; i < spool.count; i++) {
        char *bytes;
        size_t size = pages_of(&segments[i], &bytes);
        system_map(bytes, size, -1, 0);
    }
    spool = (struct spool){0};
}
