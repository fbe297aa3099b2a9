/* Reads back the records that pages.h laid out. SQLite cannot open such a file before it is
 * finished, and takes ten times as long for each row after that. */
#ifndef DAYU_TRACE_LEAVES_H
#define DAYU_TRACE_LEAVES_H

#include "trace/columns.h"

#include <stdbool.h>

struct leaves;

/* Indexes the first `pages` pages. Returns NULL, with errno, on failure. */
struct leaves *leaves_open(int descriptor, uint64_t pages);
void leaves_close(struct leaves *leaves);

enum leaves_result { LEAVES_DONE, LEAVES_STOPPED, LEAVES_DAMAGED };

/* Goes on through the table with this number for as long as its rows are those of `process`, and
 * `visit` returns true. */
enum leaves_result leaves_visit(struct leaves *leaves, uint32_t table, int64_t process,
                                const struct trace_columns *layout,
                                bool (*visit)(void *context, const union trace_row *row),
                                void *context);

/* How many of the table's rows have been visited. */
uint64_t leaves_visited(const struct leaves *leaves, uint32_t table);

#endif
