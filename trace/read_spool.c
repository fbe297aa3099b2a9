/* Reads rather than maps: a spool may grow or shrink meanwhile. */
#include "trace/source.h"
#include "trace/spool.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define WINDOW_BYTES (2 * TRACE_MAX_RECORD)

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

static enum trace_status damaged_at(const struct trace_source *source, uint64_t offset)
{
    return trace_source_fail(source, TRACE_DAMAGED, "the record at byte %" PRIu64 " is damaged",
                             offset);
}

static enum trace_status cut_short(const struct trace_source *source, int error)
{
    if (error)
        return trace_source_fail(source, TRACE_DAMAGED, "%s", strerror(error));
    return trace_source_fail(source, TRACE_DAMAGED, "it is cut short");
}

/* Where today's columns are in one of the spool's tables. */
struct upgrade {
    enum trace_table table;
    const struct trace_column *stored[TRACE_MAX_COLUMNS];
};

static void plan_upgrades(const struct trace_format *format, struct upgrade *upgrades)
{
    for (int table = TRACE_PROCESS; table < TRACE_TABLE_END; table++) {
        uint32_t number = trace_format_table(format, table);
        upgrades[number].table = table;
        for (int i = 0; number && i < trace_tables[table].count; i++)
            upgrades[number].stored[i] =
                trace_format_column(&format->tables[number], &trace_tables[table].columns[i]);
    }
}

static bool deliver(const struct trace_source *source, const struct upgrade *upgrade,
                    const union trace_row *stored_row)
{
    const struct trace_columns *layout = &trace_tables[upgrade->table];
    union trace_row row;
    memset(&row, 0, layout->size);
    for (int i = 0; i < layout->count; i++) {
        const struct trace_column *column = &layout->columns[i], *stored = upgrade->stored[i];
        void *member = (char *)&row + column->offset;
        if (column->type == TRACE_TEXT) {
            *(const char **)member = stored ? trace_column_text(stored, stored_row) : NULL;
            continue;
        }
        int64_t number =
            stored ? trace_column_number(stored, stored_row) : trace_column_default(column);
        if (column->type == TRACE_INT64)
            *(int64_t *)member = number;
        else
            *(int32_t *)member = (int32_t)number;
    }
    return source->visit(source->context, upgrade->table, &row);
}

static enum trace_status read_records(const struct trace_source *source, struct window *window,
                                      const struct trace_spool_header *header)
{
    const struct trace_format *format = source->format;
    struct upgrade upgrades[TRACE_TABLE_END] = {0}; /* no table is ever dropped */
    plan_upgrades(format, upgrades);
    uint64_t offset = sizeof *header;
    do {
        bool first = offset == sizeof *header;
        const struct trace_record *record = look(window, offset, sizeof *record);
        if (!record)
            return cut_short(source, window->error);
        uint32_t size = record->size;
        if (size == 0)
            return first || offset < header->filled ? damaged_at(source, offset) : TRACE_OK;
        if (size % TRACE_RECORD_ALIGNMENT || size > TRACE_MAX_RECORD)
            return damaged_at(source, offset);
        record = look(window, offset, size);
        if (!record)
            return cut_short(source, window->error);

        union trace_row row;
        uint32_t number = record->table;
        if (record->size != size || number >= format->table_end ||
            first != (number == TRACE_PROCESS) ||
            (number && !trace_record_decode(record, &format->tables[number], &row)))
            return damaged_at(source, offset);
        bool wanted = first || (number && source->tables & TRACE_TABLE_BIT(upgrades[number].table));
        if (wanted && !deliver(source, &upgrades[number], &row))
            return TRACE_STOPPED;
        offset += size;
    } while (offset < header->length);
    return TRACE_OK;
}

enum trace_status trace_read_spool(struct trace_source *source)
{
    struct trace_spool_header header;
    if (pread(source->descriptor, &header, sizeof header, 0) != sizeof header)
        return cut_short(source, 0);
    if (trace_format_of(__builtin_bswap64(header.version)))
        return trace_source_fail(source, TRACE_FOREIGN,
                                 "it has another byte order; merge it on the machine that made it");
    enum trace_status status = trace_source_take_version(source, header.version);
    if (status != TRACE_OK)
        return status;
    if (header.length < sizeof header || header.filled > header.length)
        return damaged_at(source, 0);

    struct window window = {.descriptor = source->descriptor, .limit = header.length};
    window.bytes = malloc(WINDOW_BYTES);
    if (!window.bytes)
        return trace_source_fail(source, TRACE_UNREADABLE, "%s", strerror(ENOMEM));
    status = read_records(source, &window, &header);
    free(window.bytes);

    struct stat file;
    if (status == TRACE_OK && fstat(source->descriptor, &file) == 0 &&
        (uint64_t)file.st_size < header.length)
        return cut_short(source, 0);
    return status;
}
