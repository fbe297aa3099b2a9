/* What the readers of the two kinds of trace file share. */
#ifndef DAYU_TRACE_SOURCE_H
#define DAYU_TRACE_SOURCE_H

#include "trace/formats.h"
#include "trace/reader.h"

struct trace_source {
    const char *path;
    int descriptor;
    unsigned tables;
    trace_row_visitor *visit;
    void *context;
    struct trace_problem *problem;
    const struct trace_format *format;
};

/* Describes the problem and returns `status`. */
enum trace_status trace_source_fail(const struct trace_source *source, enum trace_status status,
                                    const char *format, ...) __attribute__((format(printf, 3, 4)));

/* The same for an errno. */
enum trace_status trace_source_fail_with(const struct trace_source *source, int error);

/* Sets the source's format, if the version is known. */
enum trace_status trace_source_take_version(struct trace_source *source, uint64_t version);

enum trace_status trace_read_spool(struct trace_source *source);

/* `pages` is the length of a file that is still as pages.h laid it out, and else 0. */
enum trace_status trace_read_sqlite(const struct trace_source *source, uint64_t pages);

#endif
