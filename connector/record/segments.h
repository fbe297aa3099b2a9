/* The spool in memory: a list of mappings that only grows, so stored rows never move. Claiming and
 * committing take no lock; all else is called under it. */
#ifndef DAYU_RECORD_SEGMENTS_H
#define DAYU_RECORD_SEGMENTS_H

#include "trace/spool.h"

/* Reserves a record. Returns NULL if the last segment is full or closed. */
struct trace_record *segments_claim(uint32_t size);

static inline void segments_commit(struct trace_record *record, enum trace_table table)
{
    __atomic_store_n(&record->table, table, __ATOMIC_RELEASE);
}

/* Adds a closed segment with room for a record of `size` bytes, at the end of the file or, if
 * `descriptor` is -1, in memory. Returns 0 or an errno. */
int segments_add(int descriptor, uint32_t size);

/* Reserves the first record of the first segment, while that is still closed. */
struct trace_record *segments_claim_first(uint32_t size);

/* Lets threads claim from the last segment, or stops them. */
void segments_open(void);
void segments_close(void);
bool segments_are_open(void);

/* Visits each finished record. */
void segments_visit(void (*visit)(void *context, enum trace_table table, union trace_row *row),
                    void *context);

/* Copies the spool to an empty file, which backs it from then on. Returns 0 or an errno. */
int segments_move(int descriptor);

/* Starts over. The old addresses stay valid, but no longer reach the file. */
void segments_abandon(void);

#endif
