/* Reads a spool, and the rows that its process has folded into its part. The process may still run,
 * and reuse a segment at any time, so the segments are copied first. */
#include "trace/leaves.h"
#include "trace/records.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NONBLOCK)
#define MAX_ATTEMPTS 1000

struct copy {
    struct copy *next;
    uint64_t offset;              /* in the file */
    struct trace_segment segment; /* its records follow */
};

struct snapshot {
    const struct trace_source *source;
    int descriptor;
    struct trace_spool_header header;
    struct copy *copies; /* in the order of use */
    struct upgrade upgrades[TRACE_TABLE_END];
};

static bool read_at(int descriptor, void *bytes, size_t size, uint64_t offset)
{
    errno = 0;
    return pread(descriptor, bytes, size, (off_t)offset) == (ssize_t)size;
}

static void drop_copies(struct snapshot *snapshot)
{
    for (struct copy *copy; (copy = snapshot->copies); free(copy))
        snapshot->copies = copy->next;
}

static enum trace_status copy_segment(struct snapshot *snapshot, uint64_t offset,
                                      const struct trace_segment *segment)
{
    size_t size = segment->size - sizeof *segment;
    struct copy *copy = malloc(sizeof *copy + size), **link = &snapshot->copies;
    if (!copy)
        return trace_source_fail_with(snapshot->source, ENOMEM);
    while (*link && (*link)->segment.sequence < segment->sequence)
        link = &(*link)->next;
    *copy = (struct copy){*link, offset, *segment};
    *link = copy;
    return read_at(snapshot->descriptor, copy + 1, size, offset + sizeof *segment)
               ? TRACE_OK
               : records_cut_short(snapshot->source, errno);
}

static enum trace_status copy_segments(struct snapshot *snapshot, bool lasting)
{
    struct trace_spool_header header;
    struct stat file;
    if (!read_at(snapshot->descriptor, &header, sizeof header, 0) ||
        fstat(snapshot->descriptor, &file) < 0 || header.length > (uint64_t)file.st_size)
        return records_cut_short(snapshot->source, errno);
    enum trace_status status = TRACE_OK;
    struct trace_segment segment;
    for (uint64_t at = sizeof header; at < header.length && status == TRACE_OK;
         at += segment.size) {
        if (!read_at(snapshot->descriptor, &segment, sizeof segment, at))
            return records_cut_short(snapshot->source, errno);
        if (segment.size < sizeof segment || segment.size % TRACE_RECORD_ALIGNMENT ||
            segment.size > header.length - at)
            return records_damaged_at(snapshot->source, at);
        bool folded = segment.folded && segment.folded <= snapshot->header.folded;
        if (!folded && (segment.lasting != 0) == lasting)
            status = copy_segment(snapshot, at, &segment);
    }
    return status;
}

/* Rows that are referred to are copied last, so that none is missing. A fold spoils the attempt. */
static enum trace_status take_snapshot(struct snapshot *snapshot)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        uint64_t folded = snapshot->header.folded;
        drop_copies(snapshot);
        enum trace_status status = copy_segments(snapshot, false);
        if (status == TRACE_OK)
            status = copy_segments(snapshot, true);
        if (status != TRACE_OK)
            return status;
        if (!read_at(snapshot->descriptor, &snapshot->header, sizeof snapshot->header, 0))
            return records_cut_short(snapshot->source, errno);
        if (snapshot->header.folded == folded)
            return TRACE_OK;
    }
    return trace_source_fail(snapshot->source, TRACE_UNREADABLE,
                             "its process writes faster than it can be read; try again later");
}

static enum trace_status deliver_records(struct snapshot *snapshot, const struct copy *copy,
                                         uint32_t wanted)
{
    const struct trace_source *source = snapshot->source;
    const struct trace_segment *segment = &copy->segment;
    for (uint64_t at = sizeof *segment; at < segment->size;) {
        const struct trace_record *record = (const void *)((const char *)segment + at);
        uint32_t number = record->table & ~TRACE_RECORD_SETTLED;
        bool first = copy == snapshot->copies && at == sizeof *segment;
        union trace_row row;
        if (!record->size && !segment->full && !first)
            break;
        if (!records_is_size(record->size) || record->size > segment->size - at ||
            number >= source->format->table_end || first != (number == TRACE_PROCESS) ||
            (number == wanted &&
             !trace_record_decode(record, &source->format->tables[number], &row)))
            return records_damaged_at(source, copy->offset + at);
        if (number == wanted && !records_deliver(&snapshot->upgrades[number], &row))
            return TRACE_STOPPED;
        at += record->size;
    }
    return TRACE_OK;
}

static enum trace_status deliver_table(struct snapshot *snapshot, struct leaves *part,
                                       uint32_t number)
{
    const struct trace_source *source = snapshot->source;
    enum leaves_result result = LEAVES_DONE;
    if (part && number != TRACE_PROCESS)
        result = leaves_visit(part, number, 1, &source->format->tables[number], records_deliver,
                              &snapshot->upgrades[number]);
    if (result == LEAVES_DAMAGED)
        return trace_source_fail(source, TRACE_DAMAGED, "its %s file is damaged",
                                 TRACE_PART_SUFFIX);
    enum trace_status status = result == LEAVES_STOPPED ? TRACE_STOPPED : TRACE_OK;
    for (const struct copy *copy = snapshot->copies; copy && status == TRACE_OK; copy = copy->next)
        status = deliver_records(snapshot, copy, number);
    return status;
}

static bool tell_of_last_records(const struct snapshot *snapshot)
{
    char text[2 * TRACE_MAX_LIVE_PATH];
    const char *live = snapshot->header.live;
    struct trace_event event = {.kind = TRACE_EVENT_FAULT, .text = text, .task = 1};
    if (*live)
        snprintf(text, sizeof text,
                 "its last records are in %.*s on its own host; run `dayu-analyze merge` there, or "
                 "copy that file over its spool in the trace folder",
                 TRACE_MAX_LIVE_PATH, live);
    else
        snprintf(text, sizeof text, "its last records were only in its memory");
    return snapshot->source->visit(snapshot->source->context, TRACE_EVENT, &event);
}

static enum trace_status deliver_tables(struct snapshot *snapshot, struct leaves *part)
{
    const struct trace_source *source = snapshot->source;
    enum trace_status status = snapshot->copies ? TRACE_OK : records_damaged_at(source, 0);
    records_plan(source, snapshot->upgrades);
    for (uint32_t number = 1; number < source->format->table_end && status == TRACE_OK; number++)
        if (number == TRACE_PROCESS ||
            source->tables & TRACE_TABLE_BIT(snapshot->upgrades[number].table))
            status = deliver_table(snapshot, part, number);
    if (status == TRACE_OK && snapshot->header.stale &&
        source->tables & TRACE_TABLE_BIT(TRACE_EVENT) && !tell_of_last_records(snapshot))
        return TRACE_STOPPED;
    return status;
}

/* The part keeps its pages when it becomes the database. */
static int open_part(const char *spool)
{
    static const char *const suffixes[] = {TRACE_PART_SUFFIX, TRACE_SQLITE_SUFFIX};
    char path[PATH_MAX];
    int descriptor = -1;
    errno = ENOENT;
    for (int i = 0; i < 2 && descriptor < 0 && errno == ENOENT; i++)
        if (trace_spool_sibling(spool, suffixes[i], path))
            descriptor = open(path, OPEN_FLAGS);
    return descriptor;
}

static enum trace_status deliver_with_part(struct snapshot *snapshot)
{
    int descriptor = open_part(snapshot->source->path);
    struct leaves *part = descriptor < 0 ? NULL : leaves_open(descriptor, snapshot->header.folded);
    enum trace_status status =
        part ? deliver_tables(snapshot, part)
        : errno == ENOMEM
            ? trace_source_fail_with(snapshot->source, errno)
            : trace_source_fail(
                  snapshot->source, TRACE_DAMAGED,
                  "its earlier rows, in the %s file of the same name, cannot be read: %s",
                  TRACE_PART_SUFFIX, strerror(errno));
    leaves_close(part);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

/* On the process's own host, the spool that it maps is read in the place of a stale copy. */
static void follow_to_live(struct snapshot *snapshot)
{
    const char *path = snapshot->header.live;
    struct trace_spool_header live;
    int descriptor = memchr(path, '\0', sizeof live.live) ? open(path, OPEN_FLAGS) : -1;
    if (descriptor < 0)
        return;
    if (read_at(descriptor, &live, sizeof live, 0) && !memcmp(live.live, path, sizeof live.live)) {
        snapshot->descriptor = descriptor;
        snapshot->header = live;
    } else {
        close(descriptor);
    }
}

enum trace_status trace_read_spool(struct trace_source *source)
{
    struct snapshot snapshot = {.source = source, .descriptor = source->descriptor};
    uint64_t version;
    if (!read_at(source->descriptor, &version, sizeof version, sizeof snapshot.header.magic))
        return records_cut_short(source, errno);
    if (trace_format_of(__builtin_bswap64(version)))
        return trace_source_fail(source, TRACE_FOREIGN,
                                 "it has another byte order; merge it on the machine that made it");
    enum trace_status status = trace_source_take_version(source, version);
    if (status != TRACE_OK)
        return status;
    if (version == 1)
        return trace_read_spool1(source);

    if (!read_at(source->descriptor, &snapshot.header, sizeof snapshot.header, 0))
        return records_cut_short(source, errno);
    if (snapshot.header.stale)
        follow_to_live(&snapshot);
    status = take_snapshot(&snapshot);
    if (snapshot.descriptor != source->descriptor)
        close(snapshot.descriptor);
    if (status == TRACE_OK)
        status =
            snapshot.header.folded ? deliver_with_part(&snapshot) : deliver_tables(&snapshot, NULL);
    drop_copies(&snapshot);
    return status;
}
