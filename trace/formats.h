/* Every format version that can be read. An older one is decoded into today's rows by the names of
 * its tables and columns. A column that it lacks gets its default, or else 0 or NULL. */
#ifndef DAYU_TRACE_FORMATS_H
#define DAYU_TRACE_FORMATS_H

#include "trace/columns.h"

struct trace_format {
    const struct trace_columns *tables; /* by their numbers in a spool, which count from 1 */
    uint32_t table_end;
};

extern const struct trace_format trace_format1;

/* Returns NULL for a version that is not known. */
const struct trace_format *trace_format_of(uint64_t version);

/* Returns the format's number for one of today's tables, or 0 if it lacks the table. */
uint32_t trace_format_table(const struct trace_format *format, enum trace_table table);

/* Returns the stored column that holds one of today's, or NULL. */
const struct trace_column *trace_format_column(const struct trace_columns *stored,
                                               const struct trace_column *column);

#endif
