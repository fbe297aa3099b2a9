/* Reads back the records of a database that pages.h has not finished, which SQLite cannot open. */
#ifndef DAYU_TRACE_LEAVES_H
#define DAYU_TRACE_LEAVES_H

#include "trace/columns.h"

#include <stdbool.h>

struct leaves;

/* Indexes the first `pages` pages. Returns NULL, with errno, on failure. */
struct leaves *leaves_open(int descriptor, uint64_t pages);
void leaves_close(struct leaves *leaves);

enum leaves_result { LEAVES_DONE, LEAVES_STOPPED, LEAVES_DAMAGED };

/* Visits the rows of the tree with this tag, in order, until `visit` returns false. */
enum leaves_result leaves_visit(struct leaves *leaves, uint8_t tag,
                                const struct trace_columns *layout,
                                bool (*visit)(void *context, const union trace_row *row),
                                void *context);

#endif
