#include "trace/leaves.h"

#include "trace/pages.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct leaves {
    int descriptor;
    uint64_t pages;
    uint8_t page[PAGE_BYTES];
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
    for (uint64_t number = 2; number <= pages; number++) {
        if (!read_page(leaves, number, leaves->page)) {
            free(leaves);
            return NULL;
        }
        leaves->tags[number] = tag_of(leaves->page);
    }
    return leaves;
}

void leaves_close(struct leaves *leaves)
{
    free(leaves);
}

/* Finds the record of a cell of the current page, and gathers it if it overflows. */
static bool find_record(struct leaves *leaves, size_t cell, struct bytes *record)
{
    size_t offset = number_at(leaves->page + PAGE_LEAF_HEADER + cell * PAGE_POINTER, PAGE_POINTER);
    struct bytes rest = {leaves->page + offset % PAGE_BYTES, leaves->page + PAGE_BYTES};
    uint64_t size, row;
    if (!take_varint(&rest, &size) || !take_varint(&rest, &row) || size > TRACE_MAX_RECORD)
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
                   union trace_row *row)
{
    const uint8_t *start = record.at;
    uint64_t header, code;
    if (!take_varint(&record, &header) || header > (size_t)(record.end - start))
        return false;
    struct bytes codes = {record.at, start + header}, values = {start + header, record.end};
    char *room = leaves->texts;
    int64_t number;
    if (!take_varint(&codes, &code) || !take_integer(&values, code, &number)) /* the process */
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
        number = trace_column_default(column);
        if (stored && !take_integer(&values, code, &number))
            return false;
        trace_column_set(column, row, number);
    }
    return true;
}

enum leaves_result leaves_visit(struct leaves *leaves, uint8_t tag,
                                const struct trace_columns *layout,
                                bool (*visit)(void *context, const union trace_row *row),
                                void *context)
{
    union trace_row row = {0};
    for (uint64_t number = 2; number <= leaves->pages; number++) {
        if (leaves->tags[number] != tag)
            continue;
        if (!read_page(leaves, number, leaves->page) || tag_of(leaves->page) != tag)
            return LEAVES_DAMAGED;
        for (size_t cell = 0; cell < cell_count(leaves->page); cell++) {
            struct bytes record;
            if (!find_record(leaves, cell, &record) || !decode(leaves, record, layout, &row))
                return LEAVES_DAMAGED;
            if (!visit(context, &row))
                return LEAVES_STOPPED;
        }
    }
    return LEAVES_DONE;
}
