#include "trace/writer.h"

#include "schema.h"
#include "trace/columns.h"
#include "trace/pages.h"

#include <endian.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

/* No table's codes come near this, so a record's header has a length of one byte. */
#define MAX_HEADER 127

struct trace_writer {
    struct page_tree schema;
    struct page_tree trees[TRACE_TABLE_END];
    int64_t process;
    uint32_t committed_pages;
    struct page_file file;
    uint8_t record[MAX_HEADER + TRACE_MAX_RECORD];
    struct page_tree committed_trees[TRACE_TABLE_END];
};

/* A record in the making: its codes, and its values, which start at record + MAX_HEADER. */
struct draft {
    uint8_t *code;
    uint8_t *value;
};

static inline void put_integer(struct draft *draft, int64_t number)
{
    static const uint8_t widths[] = {0, 1, 2, 3, 4, 6, 8};
    static const uint8_t codes_by_bytes[] = {0, 1, 2, 3, 4, 5, 5, 6, 6};
    if (number == 0 || number == 1) {
        *draft->code++ = (uint8_t)(SERIAL_ZERO + number);
        return;
    }
    uint8_t code = codes_by_bytes[(63 - __builtin_clrsbll(number)) / 8 + 1];
    uint64_t highest_first = htobe64((uint64_t)number << (64 - 8 * widths[code]));
    memcpy(draft->value, &highest_first, sizeof highest_first);
    *draft->code++ = code;
    draft->value += widths[code];
}

static bool is_utf8(const uint8_t *text, size_t length)
{
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *end = text + length;
    for (uint64_t word; end - text >= (long)sizeof word; text += sizeof word) {
        memcpy(&word, text, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    while (text < end) {
        uint32_t point = *text++;
        if (point < 0x80)
            continue;
        int more = point >= 0xf0 ? 3 : point >= 0xe0 ? 2 : 1;
        if (point < 0xc0 || point >= 0xf8 || end - text < more)
            return false;
        point &= 0x3fU >> more;
        for (int i = 0; i < more; i++) {
            if ((*text & 0xc0) != 0x80)
                return false;
            point = point << 6 | (*text++ & 0x3f);
        }
        if (point < smallest[more] || point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff))
            return false;
    }
    return true;
}

/* Other bytes than UTF-8 become a blob, as SQLite's bindings refuse them as text. */
static inline void put_text(struct draft *draft, const char *text, size_t length)
{
    uint64_t kind = is_utf8((const uint8_t *)text, length) ? SERIAL_TEXT : SERIAL_BLOB;
    draft->code = page_put_varint(draft->code, kind + 2 * length);
    memcpy(draft->value, text, length);
    draft->value += length;
}

static void append(struct trace_writer *writer, struct page_tree *tree, const uint8_t *codes,
                   struct draft draft)
{
    size_t header = 1 + (size_t)(draft.code - codes);
    uint8_t *record = writer->record + MAX_HEADER - header;
    record[0] = (uint8_t)header;
    memcpy(record + 1, codes, header - 1);
    page_tree_append(&writer->file, tree, record, (size_t)(draft.value - record));
}

static bool is_usual(const struct trace_column *column, const void *row)
{
    if (column->usual == TRACE_ALWAYS_STORED)
        return false;
    if (column->type == TRACE_TEXT)
        return !trace_column_text(column, row);
    return trace_column_number(column, row) == column->usual;
}

/* Writes before anything reads, which would fault a fresh page in twice. */
static struct page_tree *tree_of(struct trace_writer *writer, enum trace_table table)
{
    writer->trees[table].tag = (uint8_t)table;
    return &writer->trees[table];
}

void trace_writer_add(struct trace_writer *writer, enum trace_table table, const void *row)
{
    const struct trace_column *column = trace_tables[table].columns;
    const struct trace_column *end = column + trace_tables[table].count;
    /* SQLite gives the columns that a record lacks their defaults. */
    while (is_usual(end - 1, row))
        end--;
    if (table == TRACE_PROCESS)
        writer->process++;

    uint8_t codes[MAX_HEADER];
    struct draft draft = {codes, writer->record + MAX_HEADER};
    put_integer(&draft, writer->process ? writer->process : 1);
    for (; column < end; column++) {
        if (column->type != TRACE_TEXT) {
            put_integer(&draft, trace_column_number(column, row));
            continue;
        }
        const char *text = trace_column_text(column, row);
        if (text)
            put_text(&draft, text, strnlen(text, TRACE_MAX_TEXT - 1));
        else
            *draft.code++ = SERIAL_NULL;
    }
    append(writer, tree_of(writer, table), codes, draft);
}

/* Adds "CREATE TABLE name ..." or "CREATE VIEW name ..." to sqlite_schema. */
static void declare(struct trace_writer *writer, const char *statement, size_t length,
                    uint32_t root)
{
    const char *type = root ? "table" : "view";
    const char *name = statement + strlen("CREATE ") + strlen(type) + 1;
    uint8_t codes[MAX_HEADER];
    struct draft draft = {codes, writer->record + MAX_HEADER};
    put_text(&draft, type, strlen(type));
    put_text(&draft, name, strcspn(name, " "));
    put_text(&draft, name, strcspn(name, " "));
    put_integer(&draft, root);
    put_text(&draft, statement, length);
    append(writer, &writer->schema, codes, draft);
}

struct trace_writer *trace_writer_open(int descriptor)
{
    struct trace_writer *writer =
        mmap(NULL, sizeof *writer, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (writer == MAP_FAILED)
        return NULL;
    writer->file.descriptor = descriptor;
    return writer;
}

void trace_writer_resume(struct trace_writer *writer, int descriptor)
{
    memcpy(writer->trees, writer->committed_trees, sizeof writer->trees);
    memset(&writer->schema, 0, sizeof writer->schema);
    writer->process = 0;
    writer->file.descriptor = descriptor;
    writer->file.error = 0;
    writer->file.written = writer->committed_pages;
}

int trace_writer_pause(struct trace_writer *writer, uint64_t *pages)
{
    for (int table = TRACE_PROCESS; table < TRACE_TABLE_END; table++)
        page_tree_seal(&writer->file, &writer->trees[table]);
    *pages = page_file_flush(&writer->file);
    return writer->file.error;
}

void trace_writer_commit(struct trace_writer *writer)
{
    memcpy(writer->committed_trees, writer->trees, sizeof writer->trees);
    writer->committed_pages = writer->file.written;
}

int trace_writer_finish(struct trace_writer *writer, uint64_t *bytes)
{
    /* The schema has the tables first, in the order of their enum. */
    int table = TRACE_PROCESS;
    for (const char *at = trace_schema; (at = strstr(at, "\nCREATE "));) {
        const char *statement = at + 1;
        at = strstr(statement, ";\n");
        uint32_t root = 0;
        if (table < TRACE_TABLE_END)
            root = page_tree_finish(&writer->file, tree_of(writer, table++));
        declare(writer, statement, (size_t)(at - statement), root);
    }
    int error = page_file_finish(&writer->file, &writer->schema, TRACE_APPLICATION_ID,
                                 TRACE_FORMAT_VERSION);
    *bytes = (1 + (uint64_t)writer->file.written) * PAGE_BYTES;
    return error;
}

void trace_writer_free(struct trace_writer *writer)
{
    munmap(writer, sizeof *writer);
}

int trace_writer_close(struct trace_writer *writer)
{
    uint64_t bytes;
    int error = trace_writer_finish(writer, &bytes);
    trace_writer_free(writer);
    return error;
}
