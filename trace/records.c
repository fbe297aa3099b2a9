#include "trace/records.h"

#include <inttypes.h>
#include <string.h>

void records_plan(const struct trace_source *source, struct upgrade upgrades[TRACE_TABLE_END])
{
    const struct trace_format *format = source->format;
    for (int table = TRACE_PROCESS; table < TRACE_TABLE_END; table++) {
        uint32_t number = trace_format_table(format, table);
        upgrades[number].source = source;
        upgrades[number].table = table;
        for (int i = 0; number && format->tables != trace_tables && i < trace_tables[table].count;
             i++)
            upgrades[number].stored[i] =
                trace_format_column(&format->tables[number], &trace_tables[table].columns[i]);
    }
}

bool records_deliver(void *context, const union trace_row *stored_row)
{
    const struct upgrade *upgrade = context;
    const struct trace_columns *layout = &trace_tables[upgrade->table];
    if (upgrade->source->format->tables == trace_tables)
        return upgrade->source->visit(upgrade->source->context, upgrade->table, stored_row);
    union trace_row row;
    memset(&row, 0, layout->size);
    for (int i = 0; i < layout->count; i++) {
        const struct trace_column *column = &layout->columns[i], *stored = upgrade->stored[i];
        if (column->type != TRACE_TEXT)
            trace_column_set(column, &row,
                             stored ? trace_column_number(stored, stored_row)
                                    : trace_column_default(column));
        else if (stored)
            row.texts[column->offset / sizeof(char *)] = trace_column_text(stored, stored_row);
    }
    return upgrade->source->visit(upgrade->source->context, upgrade->table, &row);
}

enum trace_status records_damaged_at(const struct trace_source *source, uint64_t offset)
{
    return trace_source_fail(source, TRACE_DAMAGED, "the record at byte %" PRIu64 " is damaged",
                             offset);
}

enum trace_status records_cut_short(const struct trace_source *source, int error)
{
    return trace_source_fail(source, TRACE_DAMAGED, "%s",
                             error ? strerror(error) : "it is cut short");
}
