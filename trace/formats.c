#include "trace/formats.h"

#include <string.h>

const struct trace_format *trace_format_of(uint64_t version)
{
    static const struct trace_format current = {trace_tables, TRACE_TABLE_END};
    static const struct trace_format *const formats[] = {
        [1] = &trace_format1,
        [TRACE_FORMAT_VERSION] = &current,
    };
    return version <= TRACE_FORMAT_VERSION ? formats[version] : NULL;
}

uint32_t trace_format_table(const struct trace_format *format, enum trace_table table)
{
    for (uint32_t number = 1; number < format->table_end; number++)
        if (!strcmp(format->tables[number].name, trace_tables[table].name))
            return number;
    return 0;
}

const struct trace_column *trace_format_column(const struct trace_columns *stored,
                                               const struct trace_column *column)
{
    for (int i = 0; i < stored->count; i++)
        if (!strcmp(stored->columns[i].name, column->name))
            return &stored->columns[i];
    return NULL;
}
