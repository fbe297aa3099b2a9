/* What the readers of the spool's versions share: records, decoded into today's rows. */
#ifndef DAYU_TRACE_RECORDS_H
#define DAYU_TRACE_RECORDS_H

#include "trace/source.h"
#include "trace/spool.h"

/* Where today's columns are in one of the source's tables. */
struct upgrade {
    const struct trace_source *source;
    enum trace_table table;
    const struct trace_column *stored[TRACE_MAX_COLUMNS];
};

/* Fills `upgrades` by the source's table numbers. No table is ever dropped, so they fit. */
void records_plan(const struct trace_source *source, struct upgrade upgrades[TRACE_TABLE_END]);

/* Hands a row in its stored form to the source's visitor. `upgrade` is a struct upgrade. */
bool records_deliver(void *upgrade, const union trace_row *stored);

static inline bool records_is_size(uint32_t size)
{
    return size && size % TRACE_RECORD_ALIGNMENT == 0 && size <= TRACE_MAX_RECORD;
}

enum trace_status records_damaged_at(const struct trace_source *source, uint64_t offset);

/* `error` is the errno of a read, or 0 if it met the file's end. */
enum trace_status records_cut_short(const struct trace_source *source, int error);

/* Format 1's spool, which has no segments. */
enum trace_status trace_read_spool1(const struct trace_source *source);

#endif
