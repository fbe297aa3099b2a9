/* Selections as text, close to NumPy's slices.
 *
 *   selection = slab (";" slab)*          a scalar's one element is "()", and nothing is ""
 *   slab      = span ("," span)*          one span for each axis
 *   span      = index | start ":" stop [":" stride [":" block]]
 *
 * `stop` is one past the last element. Points are slabs of indices, in the order given. */
#ifndef DAYU_TRACE_SELECTION_H
#define DAYU_TRACE_SELECTION_H

#include "trace/rows.h"

#include <stdbool.h>
#include <stddef.h>

/* Coordinates stay below this, so that sums of two cannot overflow. */
#define TRACE_MAX_COORDINATE ((int64_t)1 << 62)
#define TRACE_MAX_SLAB_TEXT (TRACE_MAX_RANK * 4 * 21)

/* `count` blocks of `block` elements, `stride` apart. Parsing gives count 1 for an unbroken span.
 */
struct trace_span {
    int64_t start, count, stride, block;
};

struct trace_slab {
    int rank;
    struct trace_span spans[TRACE_MAX_RANK];
};

static inline int64_t trace_span_stop(const struct trace_span *span)
{
    return span->start + (span->count - 1) * span->stride + span->block;
}

/* Writes a slab that is not empty, and a NUL, in at most TRACE_MAX_SLAB_TEXT bytes. Returns the
 * NUL. */
char *trace_slab_format(char *out, const struct trace_slab *slab);

/* Reads the slab at *cursor and moves past it. Returns false at the end of the text, and at
 * malformed text, where *cursor stays short of the end. */
bool trace_slab_parse(const char **cursor, struct trace_slab *slab);

/* Shapes are "512,512". Parsing returns the rank, or -1. */
char *trace_shape_format(char *out, int rank, const int64_t *lengths);
int trace_shape_parse(const char *text, int64_t lengths[TRACE_MAX_RANK]);

#endif
