/* Reads a trace file, SQLite or spool, as rows. Never changes the file. Safe on any bytes, and from
 * several threads at once. */
#ifndef DAYU_TRACE_READER_H
#define DAYU_TRACE_READER_H

#include "trace/rows.h"

#include <stdbool.h>

#define TRACE_TABLE_BIT(table) (1U << (table))
#define TRACE_ALL_TABLES (~0U)

enum trace_status {
    TRACE_OK,
    TRACE_UNREADABLE,
    TRACE_NO_MEMORY,
    TRACE_FOREIGN,
    TRACE_NEWER,
    TRACE_DAMAGED, /* possibly after some rows were delivered */
    TRACE_STOPPED
};

struct trace_problem {
    char text[256]; /* the cause, without the file's name */
};

/* `row` is the struct of `table`, and lives with its text until the call returns. False stops. */
typedef bool trace_row_visitor(void *context, enum trace_table table, const void *row);

/* Delivers each process row, whatever `tables` says, and after it that process's rows of `tables`,
 * each table in recorded order, but for rows with ids. A merged file holds many processes. Values
 * are as stored: the caller checks ids and ranges. If `path` is a spool that was folded meanwhile,
 * reads the result.
 */
enum trace_status trace_read(const char *path, unsigned tables, trace_row_visitor *visit,
                             void *context, struct trace_problem *problem);

#endif
