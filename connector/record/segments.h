/* The spool in memory: segments that are filled, folded and used again. Rows that others refer to,
 * and that change in place, have segments of their own: "lasting" ones. Claiming and committing
 * take no lock, but a hold (runs.h); all else is called under the lock. */
#ifndef DAYU_RECORD_SEGMENTS_H
#define DAYU_RECORD_SEGMENTS_H

#include "trace/spool.h"

/* Reserves a record. Returns NULL if the current segment is full or closed. */
struct trace_record *segments_claim(bool lasting, uint32_t size);

static inline void segments_commit(struct trace_record *record, enum trace_table table)
{
    __atomic_store_n(&record->table, table, __ATOMIC_RELEASE);
}

/* These map an empty file, or its end, or memory if `descriptor` is -1. They return 0 or an errno.
 * A spool begins closed, with a first record of `size` bytes reserved. */
int segments_begin(int descriptor, uint32_t size, struct trace_record **first);
int segments_add(int descriptor, bool lasting, uint32_t size);

/* Sets the current segment aside, as full. Returns its size. */
size_t segments_retire(bool lasting);

/* Makes a folded segment with room for `size` bytes the current one, if there is any. */
bool segments_reuse(bool lasting, uint32_t size);

/* Lets threads claim from the current segments, or stops them. */
void segments_open(void);
void segments_close(void);
bool segments_are_open(void);

struct trace_spool_header *segments_header(void);

/* Chooses the segments to fold: those that were retired before `turn` and whose rows will change no
 * more. Returns false if there are none. */
bool segments_choose(unsigned turn);
void segments_choose_all(void);

/* Visits each finished record of the chosen segments. */
void segments_visit(void (*visit)(void *context, enum trace_table table, union trace_row *row),
                    void *context);

/* Gives up the chosen segments, whose rows are in the part's first `pages` pages. */
void segments_recycle(uint64_t pages);

/* Writes what is not folded to an empty file, as a stale spool. Returns 0 or an errno. */
int segments_copy(int descriptor);

/* Copies the spool to an empty file, which backs it from then on. Returns 0 or an errno. */
int segments_move(int descriptor);

/* Starts over. The old addresses stay valid, but no longer reach the file. */
void segments_abandon(void);

#endif
