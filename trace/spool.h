/* The spool: a header, then records without gaps, then zeros. The first record is the process.
 *
 * A record is its header, its row, and the row's text. Each text member holds the offset of its
 * text within the record, or 0. Numbers are in the writer's byte order. */
#ifndef DAYU_TRACE_SPOOL_H
#define DAYU_TRACE_SPOOL_H

#include "trace/columns.h"

#include <stdbool.h>

#define TRACE_SPOOL_MAGIC "DaYuSpl\n"
#define TRACE_RECORD_ALIGNMENT 8

_Static_assert(sizeof(const char *) == sizeof(uint64_t), "the spool is laid out for 64 bits");

struct trace_spool_header {
    char magic[8];
    uint64_t version;
    uint64_t length; /* a shorter file was cut */
    uint64_t filled; /* records that end before this were damaged */
};

struct trace_record {
    uint32_t size;  /* stored first, which reserves the space */
    uint32_t table; /* stored last; 0 in padding, and in a record that was never finished */
};

struct trace_record_plan {
    uint32_t size;
    uint32_t lengths[TRACE_MAX_COLUMNS];
    bool cut; /* some text was longer than TRACE_MAX_TEXT allows */
};

void trace_record_measure(enum trace_table table, const void *row, struct trace_record_plan *plan);

/* Fills zeroed space, all but the record's header. Returns the stored row. */
void *trace_record_fill(struct trace_record *record, enum trace_table table, const void *row,
                        const struct trace_record_plan *plan);

/* Gives the row of a finished record of `record->size` bytes, whose text stays in the record.
 * Returns false if it is malformed. */
bool trace_record_decode(const struct trace_record *record, const struct trace_columns *layout,
                         union trace_row *row);

#endif
