/* Union, intersection and difference of span trees. Stretches that cannot be in the result are
 * skipped by binary search, so a small tree meets a large one in logarithmic time. */
#include "region/tree.h"

/* A step makes at most one span, so this bounds a result to about 100 MB. */
#define MAX_STEPS (4 << 20)
#define MEMO_SIZE 8

typedef struct {
    Region *a, *b, *result;
} Memo;

typedef struct {
    TreeOperation operation;
    int64_t steps_left;
    Memo memo[MEMO_SIZE]; /* neighbouring spans often have the same children, or alternate */
    guint memo_length, memo_next;
} Combination;

static Region *combine(Combination *work, Region *a, Region *b);
static void combine_along(Combination *work, Line *line, Cursor a, Cursor b, Interval range);

static bool bounds_meet(const Region *a, const Region *b)
{
    const Interval *x = tree_bounds(a), *y = tree_bounds(b);
    for (int axis = 0; axis < a->rank; axis++)
        if (x[axis].start >= y[axis].stop || y[axis].start >= x[axis].stop)
            return false;
    return true;
}

static bool plainly_covers(const Region *outer, const Region *inner)
{
    if (!outer->solid)
        return outer == inner;
    const Interval *x = tree_bounds(outer), *y = tree_bounds(inner);
    for (int axis = 0; axis < outer->rank; axis++)
        if (x[axis].start > y[axis].start || x[axis].stop < y[axis].stop)
            return false;
    return true;
}

/* Gives a borrowed result where one of the operands, or nothing, is the answer. */
static bool is_obvious(TreeOperation operation, Region *a, Region *b, Region **result)
{
    if (operation == TREE_UNION) {
        *result = a ? a : b;
        return !a || !b || plainly_covers(a, b);
    }
    bool apart = !a || !b || !bounds_meet(a, b);
    if (!apart && !plainly_covers(b, a))
        return false;
    *result = apart == (operation == TREE_DIFFERENCE) ? a : NULL;
    return true;
}

/* The result is borrowed, until the next call. */
static Region *combine_children(Combination *work, Region *a, Region *b)
{
    Region *result;
    if (is_obvious(work->operation, a, b, &result))
        return result;
    for (guint i = 0; i < work->memo_length; i++)
        if (work->memo[i].a == a && work->memo[i].b == b)
            return work->memo[i].result;

    result = combine(work, a, b);
    Memo *slot = &work->memo[work->memo_next++ % MEMO_SIZE];
    if (work->memo_length == MEMO_SIZE)
        region_unref(slot->result);
    else
        work->memo_length++;
    *slot = (Memo){a, b, result};
    return result;
}

/* INT64_MAX if it does not fit. */
static int64_t common_period(int64_t a, int64_t b)
{
    if (!a || !b)
        return a + b;
    int64_t divisor = a, multiple;
    for (int64_t rest = b; rest;) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return __builtin_mul_overflow(a / divisor, b, &multiple) ? INT64_MAX : multiple;
}

/* Over `range`, each side is one span or a gap. */
static void combine_spans(Combination *work, Line *line, Region *a, Region *b, Interval range)
{
    if (!a || !b) {
        line_append(line, range.start, range.stop, a ? a : b);
        return;
    }
    int64_t period = common_period(a->period, b->period);
    if (!period) {
        line_append(line, range.start, range.stop, combine_children(work, a, b));
    } else if ((range.stop - range.start) / 2 < period) {
        combine_along(work, line, cursor_under(a), cursor_under(b), range);
    } else {
        Line once = {0};
        combine_along(work, &once, cursor_under(a), cursor_under(b), (Interval){0, period});
        g_autoptr(Region) pattern = line_finish(&once, period);
        line_append(line, range.start, range.stop, pattern);
    }
}

/* Copies what one side holds over `range`, where the other has a gap. The cursor is at its start.
 */
static void copy_spans(Combination *work, Line *line, Cursor *cursor, Interval range)
{
    const Region *node = cursor->node;
    for (guint i = cursor->place; i < node->length && node->spans[i].start < range.stop; i++) {
        const Span *span = &node->spans[i];
        line_append(line, MAX(span->start, range.start), MIN(span->stop, range.stop), span->child);
        cursor->place = i;
        work->steps_left--;
    }
}

static bool reads_spans_once(const Cursor *cursor)
{
    return cursor->node && !cursor->node->period;
}

static void combine_along(Combination *work, Line *line, Cursor a, Cursor b, Interval range)
{
    for (int64_t at = range.start; at < range.stop && work->steps_left >= 0;) {
        Span x = cursor_read(&a, at), y = cursor_read(&b, at);
        if (!x.child && work->operation != TREE_UNION) {
            at = x.stop;
            work->steps_left -= a.node && a.node->period;
        } else if (!y.child && work->operation == TREE_INTERSECTION) {
            at = y.stop;
            work->steps_left -= b.node && b.node->period;
        } else if (!y.child && reads_spans_once(&a)) {
            copy_spans(work, line, &a, (Interval){at, MIN(y.stop, range.stop)});
            at = y.stop;
        } else if (!x.child && reads_spans_once(&b)) {
            copy_spans(work, line, &b, (Interval){at, MIN(x.stop, range.stop)});
            at = x.stop;
        } else {
            Interval shared = {at, MIN(MIN(x.stop, y.stop), range.stop)};
            combine_spans(work, line, x.child, y.child, shared);
            work->steps_left -= x.child || y.child;
            at = shared.stop;
        }
    }
}

static Region *combine(Combination *work, Region *a, Region *b)
{
    Interval x = tree_bounds(a)[0], y = tree_bounds(b)[0], range = x;
    if (work->operation == TREE_UNION)
        range = (Interval){MIN(x.start, y.start), MAX(x.stop, y.stop)};
    else if (work->operation == TREE_INTERSECTION)
        range = (Interval){MAX(x.start, y.start), MIN(x.stop, y.stop)};

    Line line = {0};
    combine_along(work, &line, (Cursor){.node = a}, (Cursor){.node = b}, range);
    g_autoptr(Region) result = line_finish(&line, 0);
    if (tree_equal(result, a))
        return region_ref(a);
    return region_ref(tree_equal(result, b) ? b : result);
}

Region *tree_combine(TreeOperation operation, Region *a, Region *b, bool *too_intricate)
{
    Region *result = NULL;
    *too_intricate = a && b && a->rank != b->rank;
    if (*too_intricate || is_obvious(operation, a, b, &result))
        return region_ref(result);

    Combination work = {.operation = operation, .steps_left = MAX_STEPS};
    result = combine(&work, a, b);
    for (guint i = 0; i < work.memo_length; i++)
        region_unref(work.memo[i].result);
    *too_intricate = work.steps_left < 0;
    if (*too_intricate)
        g_clear_pointer(&result, region_unref);
    return result;
}
