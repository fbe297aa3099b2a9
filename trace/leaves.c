#include "trace/leaves.h"

#include "trace/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct cursor {
    uint64_t number; /* of the page */
    uint64_t rows;
    size_t cell, cells;
    uint8_t page[PAGE_BYTES];
};

struct leaves {
    int descriptor;
    uint64_t pages;
    struct cursor cursors[TRACE_TABLE_END];
    uint8_t overflow[PAGE_BYTES];
    uint8_t record[TRACE_MAX_RECORD];
    char texts[TRACE_MAX_RECORD + TRACE_MAX_COLUMNS];
    uint8_t tags[]; /* by page number; 0 for all but leaves */
};

struct bytes {
    const uint8_t *at, *end;
};

static bool read_page(const struct leaves *leaves, uint64_t number, uint8_t *page)
{
    return number >= 2 && number <= leaves->pages &&
           pread(leaves->descriptor, page, PAGE_BYTES, (off_t)(number - 1) * PAGE_BYTES) ==
               PAGE_BYTES;
}

static uint64_t number_at(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    while (size--)
        number = number << 8 | *bytes++;
    return number;
}

static bool take_varint(struct bytes *bytes, uint64_t *number)
{
    for (*number = 0; bytes->at < bytes->end;) {
        *number = *number << 7 | (*bytes->at & 0x7f);
        if (*bytes->at++ < 0x80)
            return true;
    }
    return false;
}

static size_t cell_count(const uint8_t *page)
{
    return number_at(page + 3, 2);
}

static uint8_t tag_of(const uint8_t *page)
{
    size_t place = PAGE_LEAF_HEADER + cell_count(page) * PAGE_POINTER;
    return page[0] == PAGE_LEAF_TYPE && place < PAGE_BYTES ? page[place] : 0;
}

struct leaves *leaves_open(int descriptor, uint64_t pages)
{
    struct stat file;
    if (fstat(descriptor, &file) < 0 || pages > (uint64_t)file.st_size / PAGE_BYTES) {
        errno = ENODATA;
        return NULL;
    }
    struct leaves *leaves = calloc(1, sizeof *leaves + pages + 1);
    if (!leaves)
        return NULL;
    leaves->descriptor = descriptor;
    leaves->pages = pages;
    for (uint64_t done = 1, count; done < pages; done += count) {
        count = pages - done < PAGE_BATCH ? pages - done : PAGE_BATCH;
        size_t size = count * PAGE_BYTES;
        if (pread(descriptor, leaves->record, size, (off_t)done * PAGE_BYTES) != (ssize_t)size) {
            free(leaves);
            return NULL;
        }
        for (uint64_t i = 0; i < count; i++)
            leaves->tags[done + 1 + i] = tag_of(leaves->record + i * PAGE_BYTES);
    }
    return leaves;
}

void leaves_close(struct leaves *leaves)
{
    free(leaves);
}

/* Finds the record at the cursor, and gathers it if it overflows. */
static bool find_record(struct leaves *leaves, const struct cursor *cursor, struct bytes *record)
{
    size_t offset =
        number_at(cursor->page + PAGE_LEAF_HEADER + cursor->cell * PAGE_POINTER, PAGE_POINTER);
    struct bytes rest = {cursor->page + offset % PAGE_BYTES, cursor->page + PAGE_BYTES};
    uint64_t size, row;
    if (!take_varint(&rest, &size) || !take_varint(&rest, &row) || size > TRACE_MAX_RECORD ||
        row != cursor->rows + 1)
        return false;
    size_t have = page_local_size(size);
    if (have + (have < size ? PAGE_NUMBER : 0) > (size_t)(rest.end - rest.at))
        return false;
    const uint8_t *start = have < size ? memcpy(leaves->record, rest.at, have) : rest.at;
    *record = (struct bytes){start, start + size};
    for (const uint8_t *link = rest.at + have; have < size; link = leaves->overflow) {
        size_t part = size - have < PAGE_OVERFLOW_BYTES ? size - have : PAGE_OVERFLOW_BYTES;
        if (!read_page(leaves, number_at(link, PAGE_NUMBER), leaves->overflow))
            return false;
        memcpy(leaves->record + have, leaves->overflow + PAGE_NUMBER, part);
        have += part;
    }
    return true;
}

static bool take_integer(struct bytes *values, uint64_t code, int64_t *number)
{
    static const uint8_t widths[] = {0, 1, 2, 3, 4, 6, 8};
    if (code == SERIAL_ZERO || code == SERIAL_ZERO + 1) {
        *number = (int64_t)code - SERIAL_ZERO;
        return true;
    }
    if (code == SERIAL_NULL || code >= sizeof widths || widths[code] > values->end - values->at)
        return false;
    int spare = 64 - 8 * widths[code];
    *number = (int64_t)(number_at(values->at, widths[code]) << spare) >> spare;
    values->at += widths[code];
    return true;
}

/* Copies the text to *room, which moves on. */
static bool take_text(struct bytes *values, uint64_t code, char **room, const char **text)
{
    uint64_t length = (code - SERIAL_BLOB) / 2;
    *text = NULL;
    if (code == SERIAL_NULL)
        return true;
    if (length >= TRACE_MAX_TEXT || length > (size_t)(values->end - values->at))
        return false;
    *text = memcpy(*room, values->at, length);
    (*room)[length] = '\0';
    *room += length + 1;
    values->at += length;
    return true;
}

static bool decode(struct leaves *leaves, struct bytes record, const struct trace_columns *layout,
                   int64_t *process, union trace_row *row)
{
    const uint8_t *start = record.at;
    uint64_t header, code;
    if (!take_varint(&record, &header) || header > (size_t)(record.end - start))
        return false;
    struct bytes codes = {record.at, start + header}, values = {start + header, record.end};
    char *room = leaves->texts;
    if (!take_varint(&codes, &code) || !take_integer(&values, code, process))
        return false;
    for (int i = 0; i < layout->count; i++) {
        const struct trace_column *column = &layout->columns[i];
        bool stored = take_varint(&codes, &code);
        if (column->type == TRACE_TEXT) {
            if (!take_text(&values, stored ? code : SERIAL_NULL, &room,
                           &row->texts[column->offset / sizeof(char *)]))
                return false;
            continue;
        }
        int64_t number = trace_column_default(column);
        if (stored && !take_integer(&values, code, &number))
            return false;
        trace_column_set(column, row, number);
    }
    return true;
}

/* Returns LEAVES_STOPPED if the cursor is at a cell. */
static enum leaves_result find_cell(const struct leaves *leaves, struct cursor *cursor,
                                    uint32_t table)
{
    while (cursor->cell == cursor->cells) {
        const uint8_t *from = leaves->tags + cursor->number + 1;
        const uint8_t *next = memchr(from, (int)table, leaves->pages - cursor->number);
        cursor->number = next ? (uint64_t)(next - leaves->tags) : leaves->pages;
        if (!next)
            return LEAVES_DONE;
        if (!read_page(leaves, cursor->number, cursor->page) || tag_of(cursor->page) != table)
            return LEAVES_DAMAGED;
        cursor->cell = 0;
        cursor->cells = cell_count(cursor->page);
    }
    return LEAVES_STOPPED;
}

enum leaves_result leaves_visit(struct leaves *leaves, uint32_t table, int64_t process,
                                const struct trace_columns *layout,
                                bool (*visit)(void *context, const union trace_row *row),
                                void *context)
{
    struct cursor *cursor = &leaves->cursors[table];
    union trace_row row = {0};
    enum leaves_result result;
    while ((result = find_cell(leaves, cursor, table)) == LEAVES_STOPPED) {
        struct bytes record;
        int64_t owner;
        if (!find_record(leaves, cursor, &record) || !decode(leaves, record, layout, &owner, &row))
            return LEAVES_DAMAGED;
        if (owner != process)
            return LEAVES_DONE;
        cursor->cell++;
        cursor->rows++;
        if (!visit(context, &row))
            return LEAVES_STOPPED;
    }
    return result;
}

uint64_t leaves_visited(const struct leaves *leaves, uint32_t table)
{
    return leaves->cursors[table].rows;
}
