/* The spool: a header, then segments without gaps. A segment is its header, then records without
 * gaps, then zeros. The first segment's first record is the process. docs/trace-format.md tells how
 * segments are folded and used again.
 *
 * A record is its header, its row, and the row's text. Each text member holds the offset of its
 * text within the record, or 0. Numbers are in the writer's byte order. */
#ifndef DAYU_TRACE_SPOOL_H
#define DAYU_TRACE_SPOOL_H

#include "trace/columns.h"

#include <stdbool.h>

#define TRACE_SPOOL_MAGIC "DaYuSpl\n"
#define TRACE_RECORD_ALIGNMENT 8
#define TRACE_MAX_LIVE_PATH 216

/* NAME.part, beside NAME.spool, is the start of what will be NAME.sqlite. */
#define TRACE_PART_SUFFIX ".part"

_Static_assert(sizeof(const char *) == sizeof(uint64_t), "the spool is laid out for 64 bits");

struct trace_spool_header {
    char magic[8];
    uint64_t version;
    uint64_t length; /* a shorter file was cut */
    uint64_t folded; /* the pages of the part that count; storing it commits a fold */
    uint64_t stale;  /* 1: this is a copy, and the process went on after it was made */
    char live[TRACE_MAX_LIVE_PATH]; /* the spool that it maps, if that is not in the trace folder */
};

struct trace_segment {
    uint64_t size;     /* with this header */
    uint64_t sequence; /* its place in the order of use */
    uint64_t folded;   /* not 0, and at most the spool's: its rows are in the part */
    uint32_t full;     /* 1: zeros in the place of a record are damage */
    uint32_t lasting;  /* 1: it holds the rows that others refer to */
};

struct trace_record {
    uint32_t size;  /* stored first, which reserves the space */
    uint32_t table; /* stored last; 0 in padding, and in a record that was never finished */
};

/* Set in a record's `table` once a row that changes in place will change no more. */
#define TRACE_RECORD_SETTLED 0x80000000U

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

/* Gives the name of a spool's file with another suffix, in PATH_MAX bytes. False if `spool` is not
 * named as one. */
bool trace_spool_sibling(const char *spool, const char *suffix, char *sibling);

#endif
