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

/* Completes the file and frees the writer. Returns 0, or the first errno that writing met. */
int trace_writer_close(struct trace_writer *writer);

#endif
