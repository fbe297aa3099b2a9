/* The process's files in the trace folder: the spool, and what it is folded into. Called under the
 * lock. Functions that return an int give 0 or an errno. */
#ifndef DAYU_RECORD_STORE_H
#define DAYU_RECORD_STORE_H

#include "trace/rows.h"

#include <stdbool.h>

/* Begins a spool whose first record is `process`. If no file can be made it lies in memory, and
 * *stored is NULL only if that fails too. */
int store_create(const char *folder, const char *task, const struct trace_process *process,
                 struct trace_process **stored);

/* Extends the spool's file by room for a record of `size` bytes. */
int store_grow(uint32_t size);

/* Writes the SQLite file under its temporary name. `lossy` replaces the process row's flag. */
int store_fold(bool lossy);

/* Puts that file in the spool's place, or drops it. */
int store_keep_fold(void);
void store_drop_fold(void);

/* Brings the spool back in the place of the SQLite file. */
int store_unfold(void);

#endif
