/* The trace files that a command's arguments stand for. */
#ifndef DAYU_LOAD_SOURCES_H
#define DAYU_LOAD_SOURCES_H

#include "base/base.h"
#include "trace/reader.h"

/* Paths, each file once and in a fixed order: a file as it is, and a folder as all the *.sqlite and
 * *.spool files below it. Fails for an argument that is missing or holds none. */
GPtrArray *sources_find(char *const *traces, int count, GError **error);

/* Its bytes, with those of a spool's part. */
int64_t source_size(const char *path);

/* As trace_read, but shows how far it has come, and ends the program if memory runs out. */
enum trace_status source_read(const char *path, unsigned tables, trace_row_visitor *visit,
                              void *context, struct trace_problem *problem);

/* Calls `work` for each number below `count`, on all cores; each has one file open at a time. */
void sources_in_parallel(const char *label, guint count, void (*work)(guint index, void *context),
                         void *context);

#endif
