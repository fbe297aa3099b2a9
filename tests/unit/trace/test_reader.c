#include "scratch.h"
#include "trace/reader.h"
#include "trace/spool.h"
#include "trace/writer.h"

#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

#define EVENTS 3

static struct spool {
    struct trace_spool_header header;
    struct trace_segment segment;
    char records[1024];
} spool;

static struct trace_record *records[1 + EVENTS];
static int rows_read;

static int make_spool(void **state)
{
    union trace_row row = {.texts = {"some text"}};
    spool =
        (struct spool){.header = {TRACE_SPOOL_MAGIC, TRACE_FORMAT_VERSION, .length = sizeof spool},
                       .segment.size = sizeof spool - sizeof spool.header};
    char *at = spool.records;
    for (int i = 0; i <= EVENTS; i++) {
        enum trace_table table = i ? TRACE_EVENT : TRACE_PROCESS;
        struct trace_record_plan plan;
        trace_record_measure(table, &row, &plan);
        records[i] = (struct trace_record *)at;
        *records[i] = (struct trace_record){plan.size, table};
        trace_record_fill(records[i], table, &row, &plan);
        at += plan.size;
    }
    return make_scratch(state);
}

static bool count_row(void *context, enum trace_table table, const void *row)
{
    (void)context;
    (void)table;
    (void)row;
    rows_read++;
    return true;
}

static enum trace_status read_path(const char *path)
{
    struct trace_problem problem;
    rows_read = 0;
    enum trace_status status = trace_read(path, TRACE_ALL_TABLES, count_row, NULL, &problem);
    assert_int_equal(status == TRACE_OK, problem.text[0] == '\0');
    return status;
}

static enum trace_status read_spool(const struct scratch *scratch, size_t length)
{
    assert_int_equal(pwrite(scratch->descriptor, &spool, length, 0), length);
    assert_int_equal(ftruncate(scratch->descriptor, (off_t)length), 0);
    return read_path(scratch->path);
}

static void a_spool_is_read_up_to_its_zeros(void **state)
{
    assert_int_equal(read_spool(*state, sizeof spool), TRACE_OK);
    assert_int_equal(rows_read, 1 + EVENTS);
}

static void an_unfinished_record_hides_no_later_one(void **state)
{
    records[1]->table = 0;
    assert_int_equal(read_spool(*state, sizeof spool), TRACE_OK);
    assert_int_equal(rows_read, EVENTS);
}

static void a_spool_cut_anywhere_is_refused(void **state)
{
    for (size_t length = sizeof spool.header.magic; length < sizeof spool; length++)
        assert_int_equal(read_spool(*state, length), TRACE_DAMAGED);
}

static void zeros_among_the_records_are_damage(void **state)
{
    spool.segment.full = 1;
    records[1]->size = 0;
    assert_int_equal(read_spool(*state, sizeof spool), TRACE_DAMAGED);
}

static void text_outside_its_record_is_damage(void **state)
{
    *(uint64_t *)(records[2] + 1) = records[2]->size;
    assert_int_equal(read_spool(*state, sizeof spool), TRACE_DAMAGED);
    assert_int_equal(rows_read, 2);
}

static void a_newer_spool_is_told_from_a_damaged_one(void **state)
{
    spool.header.version++;
    assert_int_equal(read_spool(*state, sizeof spool), TRACE_NEWER);
}

static void write_database(const struct scratch *scratch)
{
    assert_int_equal(ftruncate(scratch->descriptor, 0), 0);
    struct trace_writer *writer = trace_writer_open(scratch->descriptor);
    trace_writer_add(writer, TRACE_PROCESS, &(struct trace_process){.uid = "one"});
    trace_writer_add(writer, TRACE_EVENT, &(struct trace_event){.text = "text"});
    assert_int_equal(trace_writer_close(writer), 0);
}

static enum trace_status read_after(const struct scratch *scratch, const char *sql)
{
    sqlite3 *database;
    write_database(scratch);
    assert_int_equal(sqlite3_open(scratch->path, &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    return read_path(scratch->path);
}

static void changed_databases_get_their_verdicts(void **state)
{
    assert_int_equal(read_after(*state, "UPDATE process SET host = 'other'"), TRACE_OK);
    assert_int_equal(read_after(*state, "PRAGMA user_version = 99"), TRACE_NEWER);
    assert_int_equal(read_after(*state, "PRAGMA application_id = 0"), TRACE_FOREIGN);
    assert_int_equal(read_after(*state, "DROP TABLE mapping"), TRACE_DAMAGED);
    assert_int_equal(read_after(*state, "DELETE FROM process"), TRACE_DAMAGED);
    assert_int_equal(read_after(*state, "UPDATE event SET process = 9"), TRACE_DAMAGED);
    assert_int_equal(read_after(*state, "UPDATE event SET file = 1 << 40"), TRACE_DAMAGED);
    assert_int_equal(read_after(*state, "UPDATE event SET text = zeroblob(70000)"), TRACE_DAMAGED);
    assert_int_equal(read_after(*state, "ALTER TABLE event RENAME TO old;"
                                        "CREATE VIEW event AS SELECT * FROM old"),
                     TRACE_DAMAGED);
}

static void a_database_cut_anywhere_is_refused(void **state)
{
    const struct scratch *scratch = *state;
    write_database(scratch);
    for (off_t length = lseek(scratch->descriptor, 0, SEEK_END) - 1; length > 16; length -= 97) {
        assert_int_equal(ftruncate(scratch->descriptor, length), 0);
        assert_int_equal(read_path(scratch->path), TRACE_DAMAGED);
    }
}

static void a_spool_that_was_just_folded_is_followed(void **state)
{
    struct scratch *scratch = *state;
    char spool_path[128], sqlite_path[128];
    snprintf(spool_path, sizeof spool_path, "%s" TRACE_SPOOL_SUFFIX, scratch->path);
    snprintf(sqlite_path, sizeof sqlite_path, "%s" TRACE_SQLITE_SUFFIX, scratch->path);
    assert_int_equal(read_path(spool_path), TRACE_UNREADABLE);
    write_database(scratch);
    assert_int_equal(rename(scratch->path, sqlite_path), 0);
    assert_int_equal(read_path(spool_path), TRACE_OK);
    unlink(sqlite_path);
}

#define WITH_SPOOL(test) cmocka_unit_test_setup_teardown(test, make_spool, remove_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_SPOOL(a_spool_is_read_up_to_its_zeros),
        WITH_SPOOL(an_unfinished_record_hides_no_later_one),
        WITH_SPOOL(a_spool_cut_anywhere_is_refused),
        WITH_SPOOL(zeros_among_the_records_are_damage),
        WITH_SPOOL(text_outside_its_record_is_damage),
        WITH_SPOOL(a_newer_spool_is_told_from_a_damaged_one),
        WITH_SCRATCH(changed_databases_get_their_verdicts),
        WITH_SCRATCH(a_database_cut_anywhere_is_refused),
        WITH_SCRATCH(a_spool_that_was_just_folded_is_followed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
