#include "facts/overlap.h"

typedef struct {
    Time time;
    int64_t change;
} Edge;

static int compare_edges(const void *a, const void *b)
{
    const Edge *x = a, *y = b;
    return x->time != y->time ? COMPARE(x->time, y->time) : COMPARE(x->change, y->change);
}

int64_t stretches_most_at_once(const GArray *stretches)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
    FOR_EACH_VALUE (Stretch, stretch, stretches) {
        Edge ends[] = {{stretch->began, stretch->weight}, {stretch->ended, -stretch->weight}};
        g_array_append_vals(edges, ends, G_N_ELEMENTS(ends));
    }
    g_array_sort(edges, compare_edges);
    int64_t now = 0, most = 0;
    FOR_EACH_VALUE (Edge, edge, edges) {
        now += edge->change;
        most = MAX(most, now);
    }
    return most;
}

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const Stretch *)a)->began, ((const Stretch *)b)->began);
}

Time stretches_covered(GArray *stretches)
{
    g_array_sort(stretches, compare_starts);
    Time covered = 0, until = INT64_MIN;
    FOR_EACH_VALUE (Stretch, stretch, stretches) {
        covered += MAX(0, stretch->ended - MAX(until, stretch->began));
        until = MAX(until, stretch->ended);
    }
    return covered;
}
