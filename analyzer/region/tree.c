#include "region/tree.h"

enum { AIMED_LOOKS = 6, SHORT_LIST = 16 };

/* Wide enough for a count of elements times a count of periods. */
typedef unsigned __int128 Wide;

static Region plain_leaf = {.weight = 1, .solid = true, .elements = 1};

/* Recent nodes of one span, by hash; they hold no reference. Millions of rows with the same columns
 * thus share one child, which stays in the processor's cache. */
static _Thread_local Region *recent[4096];

static Region **recent_slot(uint64_t hash)
{
    return &recent[hash % G_N_ELEMENTS(recent)];
}

Region *region_ref(Region *region)
{
    if (region && region->references)
        region->references++;
    return region;
}

void region_unref(Region *region)
{
    if (!region || !region->references || --region->references)
        return;
    if (*recent_slot(region->hash) == region)
        *recent_slot(region->hash) = NULL;
    for (guint i = 0; i < region->length; i++)
        region_unref(region->spans[i].child);
    g_free(region);
}

static size_t node_size(guint length, int rank)
{
    return sizeof(Region) + length * sizeof(Span) + rank * sizeof(Interval);
}

Region *tree_leaf(guint label)
{
    if (!label)
        return &plain_leaf;
    Region *leaf = g_memdup2(&plain_leaf, sizeof plain_leaf);
    leaf->references = 1;
    leaf->hash = label;
    return leaf;
}

Region *tree_with_exactness(Region *root, bool exact)
{
    if (!root || root->inexact == !exact)
        return root;
    Region *copy = g_memdup2(root, node_size(root->length, root->rank));
    copy->references = 1;
    copy->inexact = !exact;
    for (guint i = 0; i < copy->length; i++)
        region_ref(copy->spans[i].child);
    region_unref(root);
    return copy;
}

bool tree_equal(const Region *a, const Region *b)
{
    if (a == b)
        return true;
    if (!a || !b || a->hash != b->hash || a->length != b->length || a->period != b->period)
        return false;
    for (guint i = 0; i < a->length; i++) {
        const Span *x = &a->spans[i], *y = &b->spans[i];
        if (x->start != y->start || x->stop != y->stop)
            return false;
        bool compared = i && x->child == x[-1].child && y->child == y[-1].child;
        if (!compared && !tree_equal(x->child, y->child))
            return false;
    }
    return true;
}

/* In a long list each look is a cache miss, so the first few aim at where evenly spread spans would
 * have `at`. Narrows the places from *low to *high, among which find_span() has its answer. */
static void aim_at(const Region *node, guint *low, guint *high, int64_t at)
{
    Interval extent = tree_bounds(node)[0];
    double density = node->length / (double)(extent.stop - extent.start);
    double place = (double)(at - extent.start) * density;
    for (int looks = AIMED_LOOKS; looks > 0 && *high - *low > SHORT_LIST; looks--) {
        guint guess = (guint)CLAMP(place, *low, *high - 1);
        double distance = (double)(at - node->spans[guess].stop) * density;
        /* Aiming a little beyond closes in from both sides. */
        if (distance < 0) {
            *high = guess;
            place = guess + distance - SHORT_LIST / 4.0;
        } else {
            *low = guess + 1;
            place = guess + distance + SHORT_LIST / 4.0;
        }
    }
}

/* The first span from `low` on that ends past `at`, or the node's length. */
static guint find_span(const Region *node, guint low, int64_t at)
{
    for (int tries = 0; tries < 2; tries++, low++)
        if (low == node->length || node->spans[low].stop > at)
            return low;
    guint high = node->length;
    if (high - low > SHORT_LIST)
        aim_at(node, &low, &high, at);
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (node->spans[middle].stop > at)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

Cursor cursor_under(Region *child)
{
    return child && child->period ? (Cursor){.node = child} : (Cursor){.constant = child};
}

Span cursor_read(Cursor *cursor, int64_t at)
{
    const Region *node = cursor->node;
    if (!node)
        return (Span){at, INT64_MAX, cursor->constant};

    int64_t base = node->period ? at - at % node->period : 0;
    if (cursor->place && node->spans[cursor->place - 1].stop > at - base)
        cursor->place = 0;
    cursor->place = find_span(node, cursor->place, at - base);
    if (cursor->place == node->length)
        return (Span){at, node->period ? base + node->period : INT64_MAX, NULL};

    const Span *span = &node->spans[cursor->place];
    if (base + span->start > at)
        return (Span){at, base + span->start, NULL};
    return (Span){at, base + span->stop, span->child};
}

/* The elements of a repeated pattern that lie before `stop`. */
static Wide elements_before(const Region *pattern, int64_t stop)
{
    Wide sum = (Wide)(stop / pattern->period) * (Wide)pattern->elements;
    int64_t rest = stop % pattern->period;
    for (guint i = 0; i < pattern->length && pattern->spans[i].start < rest; i++) {
        const Span *span = &pattern->spans[i];
        sum += (Wide)(MIN(span->stop, rest) - span->start) * (Wide)span->child->elements;
    }
    return sum;
}

static Wide span_elements(const Span *span)
{
    const Region *child = span->child;
    if (child->elements == INT64_MAX)
        return INT64_MAX;
    if (child->period)
        return elements_before(child, span->stop) - elements_before(child, span->start);
    return (Wide)(span->stop - span->start) * (Wide)child->elements;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15u;
    return hash ^ (hash >> 29);
}

static uint64_t mix_span(uint64_t hash, const Span *span)
{
    return mix(mix(mix(hash, span->start), span->stop), span->child->hash);
}

static int axes_under(const Region *child)
{
    return child->period ? child->rank - 1 : child->rank;
}

static void take_in_bounds(Interval *bounds, const Region *child, bool first)
{
    const Interval *inner = tree_bounds(child) + (child->period ? 1 : 0);
    for (int axis = 0; axis < axes_under(child); axis++) {
        bounds[axis].start = first ? inner[axis].start : MIN(bounds[axis].start, inner[axis].start);
        bounds[axis].stop = first ? inner[axis].stop : MAX(bounds[axis].stop, inner[axis].stop);
    }
}

/* Completes a node whose spans are in place. */
static Region *node_finish(Region *node, guint length, int64_t period)
{
    const Span *spans = node->spans;
    int rank = axes_under(spans[0].child) + 1;
    *node = (Region){.references = 1, .length = length, .rank = rank, .period = period};
    node->solid = length == 1 && !period && spans[0].child->solid;

    Interval *bounds = (Interval *)(node->spans + length);
    bounds[0] = (Interval){spans[0].start, spans[length - 1].stop};
    Wide elements = 0;
    uint64_t weight = length;
    for (guint i = 0; i < length; i++) {
        const Region *child = spans[i].child;
        elements += span_elements(&spans[i]);
        node->hash = mix_span(node->hash, &spans[i]);
        if ((i > 0 && child == spans[i - 1].child) || (i > 1 && child == spans[i - 2].child))
            continue;
        weight += child->rank ? child->weight : 0;
        take_in_bounds(bounds + 1, child, i == 0);
    }
    node->elements = (int64_t)MIN(elements, INT64_MAX);
    node->weight = (guint)MIN(weight, G_MAXINT);
    return node;
}

/* Takes over the reference to the span's child. */
static Region *node_of_span(Span span, int64_t period)
{
    Region **slot = recent_slot(mix_span(0, &span)), *node = *slot;
    if (node && node->period == period && node->spans[0].child == span.child &&
        node->spans[0].start == span.start && node->spans[0].stop == span.stop) {
        region_unref(span.child);
        return region_ref(node);
    }
    node = g_malloc(node_size(1, axes_under(span.child) + 1));
    node->spans[0] = span;
    return *slot = node_finish(node, 1, period);
}

Region *tree_of_box(const Box *box, Region *leaf)
{
    for (int axis = 0; axis < box->rank; axis++)
        if (box->length[axis] <= 0)
            return NULL;
    Region *node = region_ref(leaf);
    for (int axis = box->rank - 1; axis >= 0; axis--) {
        int64_t start = CLAMP(box->start[axis], 0, TRACE_MAX_COORDINATE - 1);
        int64_t length = MIN(box->length[axis], TRACE_MAX_COORDINATE - start);
        node = node_of_span((Span){start, start + length, node}, 0);
    }
    return node;
}

/* The first coordinate from `at` on that the pattern selects. */
static int64_t pattern_next(const Region *pattern, int64_t at)
{
    int64_t base = at - at % pattern->period;
    guint place = find_span(pattern, 0, at - base);
    if (place < pattern->length)
        return MAX(at, base + pattern->spans[place].start);
    if (base + pattern->period >= TRACE_MAX_COORDINATE)
        return TRACE_MAX_COORDINATE;
    return base + pattern->period + pattern->spans[0].start;
}

/* One past the last coordinate before `stop` that it selects. */
static int64_t pattern_end(const Region *pattern, int64_t stop)
{
    int64_t base = stop - stop % pattern->period;
    guint place = find_span(pattern, 0, stop - base);
    if (place < pattern->length && base + pattern->spans[place].start < stop)
        return stop;
    if (place > 0)
        return base + pattern->spans[place - 1].stop;
    return base - pattern->period + pattern->spans[pattern->length - 1].stop;
}

static void line_grow(Line *line, int rank)
{
    if (!line->capacity) {
        line->capacity = 1;
        line->spans = &line->first;
        return;
    }
    line->capacity *= 4;
    line->node = g_realloc(line->node, node_size(line->capacity, rank));
    if (line->length == 1)
        line->node->spans[0] = line->first;
    line->spans = line->node->spans;
}

static void line_push(Line *line, int64_t start, int64_t stop, Region *child)
{
    if (line->length && tree_equal(line->spans[line->length - 1].child, child)) {
        Span *last = &line->spans[line->length - 1];
        if ((child->period ? pattern_next(child, last->stop) : last->stop) == start) {
            last->stop = stop;
            return;
        }
        child = last->child;
    }
    if (line->length == line->capacity)
        line_grow(line, axes_under(child) + 1);
    line->spans[line->length++] = (Span){start, stop, region_ref(child)};
}

/* A strided span is tight and holds its whole pattern, so that the bounds are true. */
static void line_append_strided(Line *line, int64_t start, int64_t stop, Region *pattern)
{
    const Span *only = &pattern->spans[0];
    if (only->stop - only->start == pattern->period) {
        line_push(line, start, stop, only->child);
        return;
    }
    start = pattern_next(pattern, start);
    if (start >= stop)
        return;
    stop = pattern_end(pattern, stop);
    if (stop - start > pattern->period) {
        line_push(line, start, stop, pattern);
        return;
    }
    for (Cursor cursor = cursor_under(pattern); start < stop;) {
        Span piece = cursor_read(&cursor, start);
        if (piece.child)
            line_push(line, start, MIN(piece.stop, stop), piece.child);
        start = piece.stop;
    }
}

void line_append(Line *line, int64_t start, int64_t stop, Region *child)
{
    if (child && child->period)
        line_append_strided(line, start, stop, child);
    else if (child)
        line_push(line, start, stop, child);
}

Region *line_finish(Line *line, int64_t period)
{
    Line done = *line;
    *line = (Line){0};
    if (done.length <= 1)
        return done.length ? node_of_span(done.first, period) : NULL;
    if (done.length < done.capacity)
        done.node = g_realloc(done.node, node_size(done.length, axes_under(done.first.child) + 1));
    return node_finish(done.node, done.length, period);
}
