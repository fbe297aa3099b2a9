/* Writes rows as a SQLite trace, in bounded memory. Async-signal-safe. */
#ifndef DAYU_TRACE_WRITER_H
#define DAYU_TRACE_WRITER_H

#include "trace/rows.h"

#define TRACE_APPLICATION_ID 0x44615975 /* "DaYu" */

struct trace_writer;

/* `descriptor` is an empty file, and stays the caller's. Returns NULL, with errno, on failure. */
struct trace_writer *trace_writer_open(int descriptor);

/* A process row begins a process, and the rows after it are its own. */
void trace_writer_add(struct trace_writer *writer, enum trace_table table, const void *row);

/* A file can also be written in sessions, for one process, whose row may come last. The first
 * begins with trace_writer_open, and each later one here, from the last pause that was committed.
 */
void trace_writer_resume(struct trace_writer *writer, int descriptor);

/* Ends a session with all its rows in the file, for leaves.h. Gives the pages that hold them.
 * Returns 0, or the first errno that the session met. */
int trace_writer_pause(struct trace_writer *writer, uint64_t *pages);

/* Ends a session with a complete database of *bytes bytes. Returns as a pause does. */
int trace_writer_finish(struct trace_writer *writer, uint64_t *bytes);

/* Makes the last pause the one that sessions begin from. */
void trace_writer_commit(struct trace_writer *writer);

void trace_writer_free(struct trace_writer *writer);

/* Completes the file and frees the writer. Returns 0, or the first errno that writing met. */
int trace_writer_close(struct trace_writer *writer);

#endif
