/* Format 1's spool: a header, then records without gaps, then zeros. It may be large, and may grow
 * or shrink meanwhile, so it is read through a window. */
#include "trace/records.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WINDOW_BYTES (2 * TRACE_MAX_RECORD)

struct header {
    char magic[8];
    uint64_t version;
    uint64_t length; /* a shorter file was cut */
    uint64_t filled; /* records that end before this were damaged */
};

struct window {
    int descriptor;
    int error;
    uint64_t limit; /* the spool's length when reading began */
    uint64_t start;
    size_t size;
    char *bytes;
};

/* Returns the `size` bytes at `offset`, or NULL if the file does not have them. */
static const void *look(struct window *window, uint64_t offset, size_t size)
{
    if (offset + size > window->start + window->size) {
        uint64_t left = window->limit - offset;
        size_t wanted = left < WINDOW_BYTES ? left : WINDOW_BYTES;
        window->start = offset;
        window->size = 0;
        while (window->size < wanted) {
            ssize_t got = pread(window->descriptor, window->bytes + window->size,
                                wanted - window->size, (off_t)(offset + window->size));
            if (got < 0)
                window->error = errno;
            if (got <= 0)
                break;
            window->size += (size_t)got;
        }
        if (window->size < size)
            return NULL;
    }
    return window->bytes + (offset - window->start);
}

static enum trace_status read_records(const struct trace_source *source, struct window *window,
                                      const struct header *header)
{
    const struct trace_format *format = source->format;
    struct upgrade upgrades[TRACE_TABLE_END];
    records_plan(source, upgrades);
    uint64_t offset = sizeof *header;
    do {
        bool first = offset == sizeof *header;
        const struct trace_record *record = look(window, offset, sizeof *record);
        if (!record)
            return records_cut_short(source, window->error);
        uint32_t size = record->size;
        if (size == 0)
            return first || offset < header->filled ? records_damaged_at(source, offset) : TRACE_OK;
        if (!records_is_size(size))
            return records_damaged_at(source, offset);
        record = look(window, offset, size);
        if (!record)
            return records_cut_short(source, window->error);

        union trace_row row;
        uint32_t number = record->table;
        if (record->size != size || number >= format->table_end ||
            first != (number == TRACE_PROCESS) ||
            (number && !trace_record_decode(record, &format->tables[number], &row)))
            return records_damaged_at(source, offset);
        bool wanted = first || (number && source->tables & TRACE_TABLE_BIT(upgrades[number].table));
        if (wanted && !records_deliver(&upgrades[number], &row))
            return TRACE_STOPPED;
        offset += size;
    } while (offset < header->length);
    return TRACE_OK;
}

enum trace_status trace_read_spool1(const struct trace_source *source)
{
    struct header header;
    if (pread(source->descriptor, &header, sizeof header, 0) != sizeof header)
        return records_cut_short(source, 0);
    if (header.length < sizeof header || header.filled > header.length)
        return records_damaged_at(source, 0);

    struct window window = {.descriptor = source->descriptor, .limit = header.length};
    window.bytes = malloc(WINDOW_BYTES);
    if (!window.bytes)
        return trace_source_fail_with(source, ENOMEM);
    enum trace_status status = read_records(source, &window, &header);
    free(window.bytes);

    struct stat file;
    if (status == TRACE_OK && fstat(source->descriptor, &file) == 0 &&
        (uint64_t)file.st_size < header.length)
        return records_cut_short(source, 0);
    return status;
}
