/* The process's files: the spool, and what it is folded into. Called under the lock. Functions that
 * return an int give 0 or an errno. */
#ifndef DAYU_RECORD_STORE_H
#define DAYU_RECORD_STORE_H

#include "trace/rows.h"

#include <stdbool.h>

/* Begins a spool whose first record is `process`. If no file can be made it lies in memory, and
 * *stored is NULL only if that fails too. */
int store_create(const char *folder, const char *task, const struct trace_process *process,
                 struct trace_process **stored);

/* The spool's name in the trace folder. */
const char *store_spool_path(void);

/* Whether the trace folder has only a copy of the spool, which store_copy brings up to date. */
bool store_is_away(void);
int store_copy(void);

/* Extends the spool's file by a segment with room for a record of `size` bytes. */
int store_grow(bool lasting, uint32_t size);

/* Moves the rows of the chosen segments into the part. */
int store_fold_chosen(void);

/* Puts the SQLite file in the spool's place. `lossy` replaces the process row's flag. */
int store_fold_all(bool lossy);

/* Brings the spool back in the place of the SQLite file. */
int store_unfold(void);

/* Starts over, and touches no file. */
void store_forget(void);

#endif
