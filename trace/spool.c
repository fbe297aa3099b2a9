#include "trace/spool.h"

#include "trace/hot.h"

#include <limits.h>
#include <string.h>

HOT_CODE void trace_record_measure(enum trace_table table, const void *row,
                                   struct trace_record_plan *plan)
{
    const struct trace_columns *layout = &trace_tables[table];
    const char *const *texts = row;
    size_t size = sizeof(struct trace_record) + layout->size;
    plan->cut = false;
    for (int i = 0; i < layout->texts; i++) {
        size_t length = texts[i] ? strnlen(texts[i], TRACE_MAX_TEXT) : 0;
        if (length == TRACE_MAX_TEXT) {
            length--;
            plan->cut = true;
        }
        plan->lengths[i] = (uint32_t)length;
        size += texts[i] ? length + 1 : 0;
    }
    plan->size = (size + TRACE_RECORD_ALIGNMENT - 1) & ~(size_t)(TRACE_RECORD_ALIGNMENT - 1);
}

HOT_CODE void *trace_record_fill(struct trace_record *record, enum trace_table table,
                                 const void *row, const struct trace_record_plan *plan)
{
    const struct trace_columns *layout = &trace_tables[table];
    const char *const *texts = row;
    uint64_t *offsets = memcpy(record + 1, row, layout->size);
    size_t offset = sizeof *record + layout->size;
    for (int i = 0; i < layout->texts; i++) {
        if (!texts[i])
            continue;
        memcpy((char *)record + offset, texts[i], plan->lengths[i]);
        offsets[i] = offset;
        offset += plan->lengths[i] + 1;
    }
    return record + 1;
}

bool trace_record_decode(const struct trace_record *record, const struct trace_columns *layout,
                         union trace_row *row)
{
    size_t text_start = sizeof *record + layout->size;
    if (record->size < text_start)
        return false;

    memcpy(row, record + 1, layout->size);
    const uint64_t *offsets = (const uint64_t *)(record + 1);
    for (int i = 0; i < layout->texts; i++) {
        uint64_t offset = offsets[i];
        if (!offset)
            continue;
        if (offset < text_start || offset >= record->size)
            return false;
        size_t room = record->size - offset;
        row->texts[i] = (const char *)record + offset;
        if (!memchr(row->texts[i], '\0', room < TRACE_MAX_TEXT ? room : TRACE_MAX_TEXT))
            return false;
    }
    return true;
}

bool trace_spool_sibling(const char *spool, const char *suffix, char *sibling)
{
    const char *dot = strrchr(spool, '.');
    if (!dot || strcmp(dot, TRACE_SPOOL_SUFFIX) != 0 || dot - spool + strlen(suffix) >= PATH_MAX)
        return false;
    memcpy(mempcpy(sibling, spool, (size_t)(dot - spool)), suffix, strlen(suffix) + 1);
    return true;
}
