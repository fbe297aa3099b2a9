/* The writer lays out pages itself, so the SQLite library is the judge of all that it writes. */
#include "scratch.h"
#include "trace/columns.h"
#include "trace/pages.h"
#include "trace/reader.h"
#include "trace/writer.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

static char long_text[TRACE_MAX_TEXT];

/* Returns the first value of the last statement's first row. */
static const char *ask(const char *path, const char *sql)
{
    static char answer[1024];
    sqlite3 *database;
    sqlite3_stmt *statement;
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    while (*sql) {
        assert_int_equal(sqlite3_prepare_v2(database, sql, -1, &statement, &sql), SQLITE_OK);
        int code = sqlite3_step(statement);
        assert_true(code == SQLITE_ROW || code == SQLITE_DONE);
        const char *text = (const char *)sqlite3_column_text(statement, 0);
        snprintf(answer, sizeof answer, "%s", text ? text : "");
        sqlite3_finalize(statement);
    }
    sqlite3_close(database);
    return answer;
}

static struct trace_writer *begin_trace(const struct scratch *scratch)
{
    assert_int_equal(ftruncate(scratch->descriptor, 0), 0);
    struct trace_writer *writer = trace_writer_open(scratch->descriptor);
    trace_writer_add(writer, TRACE_PROCESS, &(struct trace_process){.uid = "one"});
    return writer;
}

static void finish_trace(const struct scratch *scratch, struct trace_writer *writer)
{
    assert_int_equal(trace_writer_close(writer), 0);
    assert_string_equal(ask(scratch->path, "PRAGMA integrity_check"), "ok");
}

static uint64_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return *seed ^ *seed >> 29;
}

static void make_row(enum trace_table table, uint64_t seed, union trace_row *row)
{
    const struct trace_columns *layout = &trace_tables[table];
    int first_usual = (int)(next_random(&seed) % (2 * layout->count));
    memset(row, 0, sizeof *row);
    for (int i = 0; i < layout->count; i++) {
        const struct trace_column *column = &layout->columns[i];
        void *member = (char *)row + column->offset;
        int shift = (int)(next_random(&seed) % 64);
        int64_t number = i >= first_usual ? column->usual : (int64_t)next_random(&seed) >> shift;
        size_t length = next_random(&seed) % (shift ? 40 : TRACE_MAX_TEXT);
        if (column->type == TRACE_INT64)
            *(int64_t *)member = number;
        else if (column->type == TRACE_INT32)
            *(int32_t *)member = (int32_t)number;
        else if (i < first_usual)
            *(const char **)member = long_text + TRACE_MAX_TEXT - 1 - length;
    }
}

static bool compare_row(void *context, enum trace_table table, const void *row)
{
    uint64_t *counts = context;
    union trace_row expected;
    make_row(table, counts[table]++, &expected);
    for (int i = 0; i < trace_tables[table].count; i++) {
        const struct trace_column *column = &trace_tables[table].columns[i];
        if (column->type != TRACE_TEXT)
            assert_int_equal(trace_column_number(column, row),
                             trace_column_number(column, &expected));
        else if (trace_column_text(column, &expected))
            assert_string_equal(trace_column_text(column, row),
                                trace_column_text(column, &expected));
        else
            assert_null(trace_column_text(column, row));
    }
    return true;
}

static void random_rows_come_back(void **state)
{
    const struct scratch *scratch = *state;
    uint64_t written[TRACE_TABLE_END] = {0}, found[TRACE_TABLE_END] = {0}, seed = 1;
    struct trace_writer *writer = trace_writer_open(scratch->descriptor);
    for (int i = 0; i < 20000; i++) {
        enum trace_table table = i ? 1 + next_random(&seed) % (TRACE_TABLE_END - 1) : TRACE_PROCESS;
        union trace_row row;
        make_row(table, written[table]++, &row);
        trace_writer_add(writer, table, &row);
    }
    finish_trace(scratch, writer);
    struct trace_problem problem;
    assert_int_equal(trace_read(scratch->path, TRACE_ALL_TABLES, compare_row, found, &problem),
                     TRACE_OK);
    assert_memory_equal(found, written, sizeof found);

    /* Once the library has written to the file, it does the reading too. */
    ask(scratch->path, "CREATE TABLE note (text TEXT)");
    memset(found, 0, sizeof found);
    assert_int_equal(trace_read(scratch->path, TRACE_ALL_TABLES, compare_row, found, &problem),
                     TRACE_OK);
    assert_memory_equal(found, written, sizeof found);
}

static void a_session_that_was_not_committed_leaves_no_row(void **state)
{
    const struct scratch *scratch = *state;
    struct trace_writer *writer = trace_writer_open(scratch->descriptor);
    uint64_t size;
    for (int session = 0; session < 600; session++) {
        for (int i = 0; i < session % 200; i++)
            trace_writer_add(writer, TRACE_REQUEST, &(struct trace_request){.size = session % 2});
        assert_int_equal(trace_writer_pause(writer, &size), 0);
        if (session % 2)
            trace_writer_commit(writer);
        trace_writer_resume(writer, scratch->descriptor);
    }
    trace_writer_add(writer, TRACE_PROCESS, &(struct trace_process){.uid = "last"});
    finish_trace(scratch, writer);
    assert_string_equal(
        ask(scratch->path,
            "SELECT count(*) || ' ' || sum(size) FROM request JOIN process USING (process)"),
        "30000 30000");
}

/* SQLite sets aside the page at 1 GiB. The file is sparse up to just before it, with one table,
 * whose leaves and overflow chains meet that page in each way. */
static void the_lock_page_is_left_out(void **state)
{
    const struct scratch *scratch = *state;
    enum { LOCK_PAGE = (1 << 30) / PAGE_BYTES + 1, ROWS = 12, TEXT = 3 * PAGE_BYTES };
    static struct page_file file;
    static struct page_tree schema, table;
    static uint8_t record[TEXT + 3] = {3};
    page_put_varint(record + 1, SERIAL_TEXT + 2 * TEXT);
    memset(record + 3, 'x', TEXT);
    for (int lead = 1; lead <= 2 * ROWS; lead++) {
        assert_int_equal(ftruncate(scratch->descriptor, 0), 0);
        file = (struct page_file){scratch->descriptor, .written = LOCK_PAGE - 1 - lead};
        schema = table = (struct page_tree){0};
        for (int row = 0; row < ROWS; row++)
            page_tree_append(&file, &table, record, sizeof record);
        uint32_t root = page_tree_finish(&file, &table);
        assert_true(root > LOCK_PAGE);

        /* Page 1 is a branch, so the schema needs two leaves. */
        const char *statements[] = {"tablettCREATE TABLE t(x)", "viewvvCREATE VIEW v AS SELECT 1"};
        for (int i = 0; i < 2; i++) {
            size_t names = i ? 6 : 7, sql = strlen(statements[i]) - names;
            uint8_t row[64] = {6, SERIAL_TEXT + 2 * (names - 2), SERIAL_TEXT + 2, SERIAL_TEXT + 2,
                               4, SERIAL_TEXT + 2 * sql};
            uint8_t *end = page_put_number(mempcpy(row + 6, statements[i], names), i ? 0 : root, 4);
            end = mempcpy(end, statements[i] + names, sql);
            page_tree_seal(&file, &schema);
            page_tree_append(&file, &schema, row, (size_t)(end - row));
        }
        assert_int_equal(page_file_finish(&file, &schema, 0, 0), 0);

        uint8_t page[PAGE_BYTES], zeros[PAGE_BYTES] = {0};
        assert_int_equal(pread(scratch->descriptor, page, PAGE_BYTES, 1 << 30), PAGE_BYTES);
        assert_memory_equal(page, zeros, PAGE_BYTES);
        assert_string_equal(ask(scratch->path, "PRAGMA integrity_check(t)"), "ok");
        assert_int_equal(
            atoi(ask(scratch->path, "SELECT sum(length(x)) FROM t WHERE trim(x, 'x') = ''")),
            ROWS * TEXT);
    }
}

static void every_length_around_a_page_is_stored(void **state)
{
    const struct scratch *scratch = *state;
    struct trace_writer *writer = begin_trace(scratch);
    for (int length = 0; length < 3 * PAGE_BYTES; length++) {
        struct trace_event event = {.text = long_text + TRACE_MAX_TEXT - 1 - length,
                                    .number = length};
        trace_writer_add(writer, TRACE_EVENT, &event);
    }
    finish_trace(scratch, writer);
    const char *sql = "SELECT count(*) FROM event WHERE length(CAST(text AS BLOB)) = number";
    assert_int_equal(atoi(ask(scratch->path, sql)), 3 * PAGE_BYTES);
}

static void trees_are_whole_where_they_gain_a_level(void **state)
{
    const struct scratch *scratch = *state;
    const int level = TREE_FANOUT, levels = TREE_FANOUT * TREE_FANOUT;
    const int counts[] = {1,
                          2,
                          level,
                          level + 1,
                          level + 2,
                          level + 3,
                          2 * level + 2,
                          levels + level + 1,
                          levels + 2 * level + 2};
    struct trace_event fills_a_leaf = {.text = long_text + TRACE_MAX_TEXT - PAGE_BYTES / 2};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        struct trace_writer *writer = begin_trace(scratch);
        for (int row = 0; row < counts[i]; row++)
            trace_writer_add(writer, TRACE_EVENT, &fills_a_leaf);
        finish_trace(scratch, writer);
        assert_int_equal(atoi(ask(scratch->path, "SELECT count(*) FROM event")), counts[i]);
    }
}

static void only_utf8_is_text(void **state)
{
    const struct scratch *scratch = *state;
    const char *texts[] = {"",         "b\xc3\xa9",    "\xf0\x9f\x98\x80", "\xff", "\xc3",
                           "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\x80"};
    struct trace_writer *writer = begin_trace(scratch);
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        trace_writer_add(writer, TRACE_EVENT, &(struct trace_event){.text = texts[i]});
    finish_trace(scratch, writer);
    assert_string_equal(ask(scratch->path, "SELECT group_concat(typeof(text)) FROM event"),
                        "text,text,text,blob,blob,blob,blob,blob,blob");
}

static void the_library_can_change_the_file(void **state)
{
    const struct scratch *scratch = *state;
    struct trace_writer *writer = begin_trace(scratch);
    for (int i = 0; i < 5000; i++)
        trace_writer_add(writer, TRACE_REQUEST, &(struct trace_request){.offset = i, .count = 1});
    finish_trace(scratch, writer);
    assert_string_equal(ask(scratch->path, "UPDATE request SET peer = 7; DROP VIEW io;"
                                           "CREATE INDEX offsets ON request (offset);"
                                           "PRAGMA integrity_check"),
                        "ok");
    assert_string_equal(ask(scratch->path, "SELECT sum(count * peer) FROM request"), "35000");
}

static void columns_match_the_schema_and_fill_the_structs(void **state)
{
    const struct scratch *scratch = *state;
    finish_trace(scratch, begin_trace(scratch));
    for (int table = TRACE_PROCESS; table < TRACE_TABLE_END; table++) {
        const struct trace_columns *layout = &trace_tables[table];
        char expected[1024] = "process INT", sql[256];
        size_t bytes = 0;
        for (int i = 0; i < layout->count; i++) {
            const struct trace_column *column = &layout->columns[i];
            bool text = column->type == TRACE_TEXT;
            char *end = strchr(expected, '\0');
            end += sprintf(end, ",%s %s", column->name, text ? "TEXT" : "INT");
            if (!text && column->usual != TRACE_ALWAYS_STORED)
                sprintf(end, "=%d", column->usual);
            assert_int_equal(text, column->offset < layout->texts * sizeof(char *));
            bytes += column->type == TRACE_INT32 ? 4 : 8;
        }
        snprintf(sql, sizeof sql,
                 "SELECT group_concat(name || ' ' || type || coalesce('=' || dflt_value, '')) "
                 "FROM pragma_table_info('%s')",
                 layout->name);
        assert_string_equal(ask(scratch->path, sql), expected);
        assert_int_equal((bytes + 7) / 8 * 8, layout->size);
    }
}

int main(void)
{
    for (size_t i = 0; i < sizeof long_text - 1; i++)
        long_text[i] = (char)(i % 1000 == 0 ? 0xfe : 'a' + i % 23);
    const struct CMUnitTest tests[] = {
        WITH_SCRATCH(random_rows_come_back),
        WITH_SCRATCH(a_session_that_was_not_committed_leaves_no_row),
        WITH_SCRATCH(the_lock_page_is_left_out),
        WITH_SCRATCH(every_length_around_a_page_is_stored),
        WITH_SCRATCH(trees_are_whole_where_they_gain_a_level),
        WITH_SCRATCH(only_utf8_is_text),
        WITH_SCRATCH(the_library_can_change_the_file),
        WITH_SCRATCH(columns_match_the_schema_and_fill_the_structs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
