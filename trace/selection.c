#include "trace/selection.h"

#include "trace/hot.h"

/* printf would cost more than the rest of recording an operation. */
static char *format_number(char *out, int64_t number)
{
    char digits[20];
    int length = 0;
    uint64_t rest = (uint64_t)number;
    do {
        digits[length++] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    while (length)
        *out++ = digits[--length];
    return out;
}

static char *format_span(char *out, const struct trace_span *span)
{
    int64_t stop = trace_span_stop(span);
    out = format_number(out, span->start);
    if (stop == span->start + 1)
        return out;
    *out++ = ':';
    out = format_number(out, stop);
    if (span->count == 1 || span->stride == span->block)
        return out;
    *out++ = ':';
    out = format_number(out, span->stride);
    if (span->block == 1)
        return out;
    *out++ = ':';
    return format_number(out, span->block);
}

HOT_CODE char *trace_slab_format(char *out, const struct trace_slab *slab)
{
    if (slab->rank == 0) {
        *out++ = '(';
        *out++ = ')';
    }
    for (int axis = 0; axis < slab->rank; axis++) {
        if (axis)
            *out++ = ',';
        out = format_span(out, &slab->spans[axis]);
    }
    *out = '\0';
    return out;
}

static bool parse_number(const char **cursor, int64_t *number)
{
    const char *at = *cursor;
    int64_t value = 0;
    for (; *at >= '0' && *at <= '9'; at++) {
        if (value > TRACE_MAX_COORDINATE / 10)
            return false;
        value = value * 10 + (*at - '0');
    }
    if (at == *cursor || value >= TRACE_MAX_COORDINATE)
        return false;
    *cursor = at;
    *number = value;
    return true;
}

static bool skip(const char **cursor, char expected)
{
    if (**cursor != expected)
        return false;
    ++*cursor;
    return true;
}

static bool parse_span(const char **cursor, struct trace_span *span)
{
    int64_t numbers[4] = {0, 0, 1, 1};
    int given = 0;
    do {
        if (given == 4 || !parse_number(cursor, &numbers[given++]))
            return false;
    } while (skip(cursor, ':'));

    int64_t length = given == 1 ? 1 : numbers[1] - numbers[0];
    int64_t stride = numbers[2], block = numbers[3];
    if (block < 1 || stride < block || length < block)
        return false;
    if (stride == block) {
        *span = (struct trace_span){numbers[0], 1, length, length};
        return true;
    }
    *span = (struct trace_span){numbers[0], (length - block) / stride + 1, stride, block};
    return (length - block) % stride == 0;
}

bool trace_slab_parse(const char **cursor, struct trace_slab *slab)
{
    const char *at = *cursor;
    slab->rank = 0;
    if (at[0] == '(' && at[1] == ')') {
        at += 2;
    } else {
        do {
            if (slab->rank == TRACE_MAX_RANK || !parse_span(&at, &slab->spans[slab->rank++]))
                return false;
        } while (skip(&at, ','));
    }
    if (*at && !skip(&at, ';'))
        return false;
    *cursor = at;
    return true;
}

char *trace_shape_format(char *out, int rank, const int64_t *lengths)
{
    for (int axis = 0; axis < rank; axis++) {
        if (axis)
            *out++ = ',';
        out = format_number(out, lengths[axis]);
    }
    *out = '\0';
    return out;
}

int trace_shape_parse(const char *text, int64_t lengths[TRACE_MAX_RANK])
{
    int rank = 0;
    if (!*text)
        return 0;
    do {
        if (rank == TRACE_MAX_RANK || !parse_number(&text, &lengths[rank++]))
            return -1;
    } while (skip(&text, ','));
    return *text ? -1 : rank;
}
