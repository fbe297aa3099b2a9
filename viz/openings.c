/* What versions leave out: files and datasets that were only opened, and a file's own metadata. */
#include "viz/build.h"

/* One step's dealings with one file. */
typedef struct {
    File *file;
    Traffic rest; /* the requests that no dataset owns */
    Time opened, closed;
    bool wrote;
} Visit;

static void add_requests(Edge *edge, const Traffic *traffic, enum trace_action action)
{
    EdgeLoad load = {0};
    for (int kind = TRACE_RAW; kind <= TRACE_METADATA; kind++)
        if (traffic->of[action][kind].count > 0)
            load.requests[kind] = traffic->of[action][kind];
    edge_load_add(&edge->load, &load);
}

static void add_opened_datasets(Graph *graph, const Step *step, const Scope *kept)
{
    FOR_EACH (Access, access, step->accesses) {
        Node *reader = graph_step_at(graph, step, access->first);
        Place place;
        if (access_moved_data(access) || !reader || !scope_has_dataset(kept, access->dataset) ||
            !graph_place_of(graph, access->dataset, &place))
            continue;
        Node *data = graph_data_before(graph, &place, reader, access->last);
        Edge *edge = graph_connect(graph, data, reader, EDGE_OPENING);
        if (edge)
            add_requests(edge, &access->traffic, TRACE_READ);
    }
}

static void subtract(Traffic *traffic, const Traffic *part)
{
    for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
        for (int kind = TRACE_RAW; kind <= TRACE_METADATA; kind++) {
            traffic->of[action][kind].count -= part->of[action][kind].count;
            traffic->of[action][kind].bytes -= part->of[action][kind].bytes;
            traffic->of[action][kind].busy -= part->of[action][kind].busy;
        }
    }
}

static GPtrArray *list_visits(const Step *step)
{
    GPtrArray *visits = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) of_file = g_hash_table_new(NULL, NULL);
    FOR_EACH (Opening, opening, step->openings) {
        File *file = file_whole(opening->file);
        Visit *visit = g_hash_table_lookup(of_file, file);
        if (!visit) {
            visit = g_new0(Visit, 1);
            visit->file = file;
            visit->opened = opening->opened;
            g_hash_table_insert(of_file, file, visit);
            g_ptr_array_add(visits, visit);
        }
        traffic_add(&visit->rest, &opening->traffic);
        visit->closed = MAX(visit->closed, opening->closed);
        visit->wrote |=
            file->creator == step || traffic_of_action(&opening->traffic, TRACE_WRITE).count > 0;
    }
    FOR_EACH (Access, access, step->accesses) {
        Visit *visit = g_hash_table_lookup(of_file, file_whole(access->dataset->file));
        if (visit)
            subtract(&visit->rest, &access->traffic);
    }
    return visits;
}

/* GLib hashes a number by folding its halves together, so it is scrambled first. */
static gint64 edge_key(const Step *step, const File *file, enum trace_action action)
{
    guint64 key = ((guint64)step->index << 33) | ((guint64)file->index << 1) | action;
    return (gint64)(key * UINT64_C(0x9e3779b97f4a7c15));
}

/* The first edge by which each step reads, or writes, each file. */
static GHashTable *index_edges(const Graph *graph)
{
    GHashTable *edges = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    FOR_EACH (Edge, edge, graph->edges) {
        if (edge->kind == EDGE_SEQUEL)
            continue;
        gint64 key = edge->from->place.kind == NODE_STEP
                         ? edge_key(edge->from->phase->step, edge->to->place.file, TRACE_WRITE)
                         : edge_key(edge->to->phase->step, edge->from->place.file, TRACE_READ);
        if (!g_hash_table_contains(edges, &key))
            g_hash_table_insert(edges, g_memdup2(&key, sizeof key), edge);
    }
    return edges;
}

static Edge *connect_visit(Graph *graph, const Step *step, const Visit *visit,
                           enum trace_action action)
{
    Place place = {.kind = NODE_FILE, .file = visit->file};
    Node *node = graph_step_at(graph, step, visit->opened);
    if (!node || visit->wrote != (action == TRACE_WRITE))
        return NULL;
    if (action == TRACE_WRITE)
        return graph_connect(graph, node, graph_data(graph, &place, node, visit->opened),
                             EDGE_OPENING);
    Node *data = graph_data_before(graph, &place, node, visit->closed);
    if (!data && !visit->file->creator)
        data = graph_data(graph, &place, NULL, 0);
    return graph_connect(graph, data, node, EDGE_OPENING);
}

static void add_visits(Graph *graph, const Step *step, const Scope *kept, GHashTable *edges)
{
    g_autoptr(GPtrArray) visits = list_visits(step);
    FOR_EACH (Visit, visit, visits) {
        if (!kept->files[visit->file->index])
            continue;
        for (enum trace_action action = TRACE_READ; action <= TRACE_WRITE; action++) {
            gint64 key = edge_key(step, visit->file, action);
            Edge *edge = g_hash_table_lookup(edges, &key);
            if (!edge)
                edge = connect_visit(graph, step, visit, action);
            if (edge)
                add_requests(edge, &visit->rest, action);
        }
    }
}

void graph_add_openings(Graph *graph, const Scope *kept)
{
    if (graph->level != LEVEL_FILE && graph->level != LEVEL_DATASET)
        return;
    FOR_EACH (Step, step, graph->workflow->steps)
        add_opened_datasets(graph, step, kept);
    if (graph->level != LEVEL_FILE)
        return;
    g_autoptr(GHashTable) edges = index_edges(graph);
    FOR_EACH (Step, step, graph->workflow->steps)
        add_visits(graph, step, kept, edges);
}
