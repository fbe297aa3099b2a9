/* The one description of the rows that the spool, the SQLite writer and the readers all follow.
 * A new member of a row takes a line in columns.c and one in schema.sql. */
#ifndef DAYU_TRACE_COLUMNS_H
#define DAYU_TRACE_COLUMNS_H

#include "trace/rows.h"

#include <stddef.h>

#define TRACE_MAX_COLUMNS 40
#define TRACE_ALWAYS_STORED INT8_MIN

enum trace_type { TRACE_TEXT, TRACE_INT32, TRACE_INT64 };

struct trace_column {
    const char *name;
    uint16_t offset;
    uint8_t type; /* enum trace_type */
    int8_t usual; /* the DEFAULT (0 for NULL text), or TRACE_ALWAYS_STORED */
};

struct trace_columns {
    const char *name;
    const struct trace_column *columns; /* in the order of schema.sql, after `process` */
    int count;
    int texts;        /* a row's text members are its first ones */
    size_t size;      /* of the struct */
    size_t id_offset; /* 0: the table has no ids */
};

/* Indexed by enum trace_table. */
extern const struct trace_columns trace_tables[TRACE_TABLE_END];

/* Has room for the row of any table. */
union trace_row {
    const char *texts[TRACE_MAX_COLUMNS];
    struct trace_process process;
    struct trace_task task;
    struct trace_file file;
    struct trace_dataset dataset;
    struct trace_mapping mapping;
    struct trace_operation operation;
    struct trace_attribute attribute;
    struct trace_request request;
    struct trace_event event;
};

static inline const char *trace_column_text(const struct trace_column *column, const void *row)
{
    return *(const char *const *)((const char *)row + column->offset);
}

static inline int64_t trace_column_number(const struct trace_column *column, const void *row)
{
    const void *member = (const char *)row + column->offset;
    return column->type == TRACE_INT64 ? *(const int64_t *)member : *(const int32_t *)member;
}

static inline void trace_column_set(const struct trace_column *column, void *row, int64_t number)
{
    void *member = (char *)row + column->offset;
    if (column->type == TRACE_INT64)
        *(int64_t *)member = number;
    else
        *(int32_t *)member = (int32_t)number;
}

static inline int trace_column_default(const struct trace_column *column)
{
    return column->usual == TRACE_ALWAYS_STORED ? 0 : column->usual;
}

#endif
