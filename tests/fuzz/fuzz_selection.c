/* Any text as a selection and as a shape. What is accepted must be sound, and read back the same.
 */
#include "fuzzer.h"
#include "trace/selection.h"

#include <string.h>

static void check_slab(const struct trace_slab *slab)
{
    char text[TRACE_MAX_SLAB_TEXT];
    const char *cursor = text;
    struct trace_slab again;
    trace_slab_format(text, slab);
    require(trace_slab_parse(&cursor, &again) && again.rank == slab->rank);
    for (int axis = 0; axis < slab->rank; axis++) {
        const struct trace_span *span = &slab->spans[axis], *other = &again.spans[axis];
        require(span->start >= 0 && span->count > 0 && span->block > 0);
        require(span->stride >= span->block && trace_span_stop(span) <= TRACE_MAX_COORDINATE);
        require(span->start == other->start && span->count == other->count);
        require(trace_span_stop(span) == trace_span_stop(other));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    struct trace_slab slab;
    int64_t lengths[TRACE_MAX_RANK];
    for (const char *cursor = text; trace_slab_parse(&cursor, &slab);)
        check_slab(&slab);
    require(trace_shape_parse(text, lengths) <= TRACE_MAX_RANK);
    free(text);
    return 0;
}
