/* Each table holds its processes' rows one after the other, so one pass over each is enough. */
#include "trace/leaves.h"
#include "trace/records.h"

#include <ctype.h>
#include <errno.h>
#include <sqlite3.h>
#include <string.h>

struct cursor {
    sqlite3_stmt *statement; /* NULL: the table is not wanted */
    bool has_row;
};

struct database {
    const struct trace_source *source;
    sqlite3 *handle;
    struct cursor cursors[TRACE_TABLE_END];
};

static enum trace_status failed(const struct database *database)
{
    int code = sqlite3_errcode(database->handle);
    if (code == SQLITE_NOMEM)
        return trace_source_fail_with(database->source, ENOMEM);
    return trace_source_fail(database->source,
                             code == SQLITE_CANTOPEN ? TRACE_UNREADABLE : TRACE_DAMAGED, "%s",
                             sqlite3_errmsg(database->handle));
}

/* An immutable database takes no locks, which parallel and read-only file systems may lack. */
static enum trace_status open_database(struct database *database)
{
    sqlite3_str *uri = sqlite3_str_new(NULL);
    const char *path = database->source->path;
    sqlite3_str_appendall(uri, path[0] == '/' ? "file:" : "file:./");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        sqlite3_str_appendf(uri, isalnum(*at) ? "%c" : "%%%02X", *at);
    sqlite3_str_appendall(uri, "?immutable=1");
    char *name = sqlite3_str_finish(uri);
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    int code = name ? sqlite3_open_v2(name, &database->handle, flags, NULL) : SQLITE_NOMEM;
    sqlite3_free(name);
    if (code != SQLITE_OK)
        return failed(database);

    /* A view in the place of a table could run for ever. */
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(database->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_limit(database->handle, SQLITE_LIMIT_LENGTH, TRACE_MAX_RECORD);
    code = sqlite3_exec(database->handle, "PRAGMA cell_size_check = 1; PRAGMA cache_size = 32",
                        NULL, NULL, NULL);
    return code == SQLITE_OK ? TRACE_OK : failed(database);
}

static enum trace_status advance(struct database *database, struct cursor *cursor)
{
    int code = sqlite3_step(cursor->statement);
    cursor->has_row = code == SQLITE_ROW;
    return code == SQLITE_ROW || code == SQLITE_DONE ? TRACE_OK : failed(database);
}

static enum trace_status open_cursor(struct database *database, enum trace_table table)
{
    const struct trace_columns *layout = &trace_tables[table];
    struct cursor *cursor = &database->cursors[table];
    const struct trace_format *format = database->source->format;
    uint32_t stored = trace_format_table(format, table);
    if (!stored)
        return TRACE_OK;
    sqlite3_str *query = sqlite3_str_new(database->handle);
    sqlite3_str_appendall(query, "SELECT process");
    for (int i = 0; i < layout->count; i++) {
        const struct trace_column *column = &layout->columns[i];
        if (trace_format_column(&format->tables[stored], column))
            sqlite3_str_appendf(query, ", \"%s\"", column->name);
        else if (column->type == TRACE_TEXT)
            sqlite3_str_appendall(query, ", NULL");
        else
            sqlite3_str_appendf(query, ", %d", trace_column_default(column));
    }
    sqlite3_str_appendf(query, " FROM %s NOT INDEXED", layout->name);
    char *text = sqlite3_str_finish(query);
    int code = sqlite3_prepare_v2(database->handle, text, -1, &cursor->statement, NULL);
    sqlite3_free(text);
    return code == SQLITE_OK ? advance(database, cursor) : failed(database);
}

static bool fetch_row(sqlite3_stmt *statement, const struct trace_columns *layout, void *row)
{
    for (int i = 0; i < layout->count; i++) {
        const struct trace_column *column = &layout->columns[i];
        sqlite3_value *value = sqlite3_column_value(statement, i + 1);
        void *member = (char *)row + column->offset;
        if (column->type == TRACE_TEXT) {
            *(const char **)member = (const char *)sqlite3_value_text(value);
            if (sqlite3_value_bytes(value) >= TRACE_MAX_TEXT)
                return false;
            continue;
        }
        int64_t number = sqlite3_value_int64(value);
        if (column->type == TRACE_INT64)
            *(int64_t *)member = number;
        else if (number >= INT32_MIN && number <= INT32_MAX)
            *(int32_t *)member = (int32_t)number;
        else
            return false;
    }
    return true;
}

static enum trace_status deliver(struct database *database, enum trace_table table)
{
    const struct trace_source *source = database->source;
    struct cursor *cursor = &database->cursors[table];
    union trace_row row;
    memset(&row, 0, trace_tables[table].size);
    if (!fetch_row(cursor->statement, &trace_tables[table], &row))
        return trace_source_fail(source, TRACE_DAMAGED, "a value in the table %s is too large",
                                 trace_tables[table].name);
    if (!source->visit(source->context, table, &row))
        return TRACE_STOPPED;
    return advance(database, cursor);
}

static enum trace_status deliver_process(struct database *database)
{
    int64_t process = sqlite3_column_int64(database->cursors[TRACE_PROCESS].statement, 0);
    enum trace_status status = deliver(database, TRACE_PROCESS);
    for (int table = TRACE_PROCESS + 1; table < TRACE_TABLE_END; table++) {
        const struct cursor *cursor = &database->cursors[table];
        while (status == TRACE_OK && cursor->has_row &&
               sqlite3_column_int64(cursor->statement, 0) == process)
            status = deliver(database, table);
    }
    return status;
}

static enum trace_status deliver_all(struct database *database)
{
    const struct trace_source *source = database->source;
    enum trace_status status = TRACE_OK;
    for (int table = TRACE_PROCESS; table < TRACE_TABLE_END && status == TRACE_OK; table++)
        if (table == TRACE_PROCESS || source->tables & TRACE_TABLE_BIT(table))
            status = open_cursor(database, table);
    if (status == TRACE_OK && !database->cursors[TRACE_PROCESS].has_row)
        return trace_source_fail(source, TRACE_DAMAGED, "it holds no process");
    while (status == TRACE_OK && database->cursors[TRACE_PROCESS].has_row)
        status = deliver_process(database);
    for (int table = TRACE_PROCESS; table < TRACE_TABLE_END && status == TRACE_OK; table++)
        if (database->cursors[table].has_row)
            status = trace_source_fail(source, TRACE_DAMAGED,
                                       "a row of the table %s is out of place among its processes",
                                       trace_tables[table].name);
    return status;
}

/* Gives the number of rows of each wanted table, by its number in the source. */
static enum trace_status count_rows(struct database *database, const struct upgrade *upgrades,
                                    int64_t *rows)
{
    const struct trace_source *source = database->source;
    for (uint32_t number = 1; number < source->format->table_end; number++) {
        if (number != TRACE_PROCESS && !(source->tables & TRACE_TABLE_BIT(upgrades[number].table)))
            continue;
        char query[64];
        sqlite3_stmt **statement = &database->cursors[number].statement;
        sqlite3_snprintf(sizeof query, query, "SELECT max(rowid) FROM %s",
                         source->format->tables[number].name);
        if (sqlite3_prepare_v2(database->handle, query, -1, statement, NULL) != SQLITE_OK ||
            sqlite3_step(*statement) != SQLITE_ROW)
            return failed(database);
        rows[number] = sqlite3_column_int64(*statement, 0);
    }
    return TRACE_OK;
}

/* SQLite says how many rows there are, and the leaves give them. */
static enum trace_status deliver_leaves(struct database *database, struct leaves *leaves)
{
    const struct trace_source *source = database->source;
    const struct trace_format *format = source->format;
    struct upgrade upgrades[TRACE_TABLE_END];
    int64_t rows[TRACE_TABLE_END] = {0};
    records_plan(source, upgrades);
    enum trace_status status = count_rows(database, upgrades, rows);
    if (status != TRACE_OK)
        return status;
    if (!rows[TRACE_PROCESS])
        return trace_source_fail(source, TRACE_DAMAGED, "it holds no process");

    enum leaves_result result = LEAVES_DONE;
    for (int64_t process = 1; process <= rows[TRACE_PROCESS] && result == LEAVES_DONE; process++) {
        for (uint32_t number = 1; number < format->table_end && result == LEAVES_DONE; number++) {
            if (rows[number])
                result = leaves_visit(leaves, number, process, &format->tables[number],
                                      records_deliver, &upgrades[number]);
            if (result == LEAVES_DONE && leaves_visited(leaves, TRACE_PROCESS) != (uint64_t)process)
                result = LEAVES_DAMAGED;
        }
    }
    if (result == LEAVES_STOPPED)
        return TRACE_STOPPED;
    for (uint32_t number = 1; number < format->table_end; number++)
        if (leaves_visited(leaves, number) != (uint64_t)rows[number])
            result = LEAVES_DAMAGED;
    return result == LEAVES_DONE
               ? TRACE_OK
               : trace_source_fail(source, TRACE_DAMAGED, "some of its pages are damaged");
}

enum trace_status trace_read_sqlite(const struct trace_source *source, uint64_t pages)
{
    struct database database = {.source = source};
    enum trace_status status = open_database(&database);
    if (status == TRACE_OK && pages) {
        struct leaves *leaves = leaves_open(source->descriptor, pages);
        status = leaves ? deliver_leaves(&database, leaves) : trace_source_fail_with(source, errno);
        leaves_close(leaves);
    } else if (status == TRACE_OK) {
        status = deliver_all(&database);
    }
    for (int table = TRACE_PROCESS; table < TRACE_TABLE_END; table++)
        sqlite3_finalize(database.cursors[table].statement);
    sqlite3_close(database.handle);
    return status;
}
