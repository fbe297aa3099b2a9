#include "viz/build.h"

static bool wrote_anything(const Graph *graph, const Step *step)
{
    FOR_EACH (Opening, opening, step->openings)
        if (opening->mode & (TRACE_MODE_WRITE | TRACE_MODE_FRESH))
            return true;
    return list_length(step_flow(graph->lineage, step)->versions) > 0;
}

/* A step that only looks into a file, like h5ls, depends on nobody. No edge leaves it, so it can
 * safely stand behind the file's creator. */
static void place_behind_creators(const Graph *graph, const Step *step, Node *last)
{
    FOR_EACH (Opening, opening, step->openings) {
        const File *file = file_whole(opening->file);
        const Node *creator = graph_step_at(graph, file->creator, file->created);
        if (creator && file->creator != step)
            last->rank = MAX(last->rank, creator->rank + 2);
    }
}

static void add_steps(Graph *graph, const Scope *kept)
{
    FOR_EACH (Step, step, graph->workflow->steps) {
        Node *previous = NULL;
        FOR_EACH (Phase, phase, step_flow(graph->lineage, step)->phases) {
            Node *node = graph_add_step(graph, phase);
            node->hidden = !kept->steps[step->index] || (step->incidental && !kept->any_step);
            graph_connect(graph, previous, node, EDGE_SEQUEL);
            previous = node;
        }
    }
    FOR_EACH (Step, step, graph->workflow->steps) {
        Node *last = graph_step_at(graph, step, TIME_NEVER);
        if (last && !wrote_anything(graph, step))
            place_behind_creators(graph, step, last);
    }
}

static bool touches(const Step *step, const Scope *scope)
{
    FOR_EACH (Access, access, step->accesses)
        if (access_moved_data(access) && scope_has_dataset(scope, access->dataset))
            return true;
    return false;
}

/* Such as the file with which Python tries out its temporary folder. */
static bool is_probe(const File *file)
{
    enum { LARGEST = 64 };
    if (file->format->has_datasets || file->fate != FATE_REMOVED || file->stamp.size > LARGEST)
        return false;
    FOR_EACH (Opening, opening, file->openings)
        if (opening->step != file->creator ||
            traffic_of_action(&opening->traffic, TRACE_WRITE).bytes > LARGEST)
            return false;
    return true;
}

/* Data needs a step that is shown. A step needs data if it is incidental, or if the filter names
 * data alone. */
static void hide_strays(Graph *graph, const Scope *kept)
{
    g_autofree bool *connected = g_new0(bool, graph->nodes->len);
    FOR_EACH (Node, node, graph->nodes)
        if (node->place.file && is_probe(node->place.file))
            node->hidden = true;
    FOR_EACH (Edge, edge, graph->edges)
        if (edge->kind != EDGE_SEQUEL && !edge->from->hidden && !edge->to->hidden)
            connected[edge->from->index] = connected[edge->to->index] = true;
    FOR_EACH (Node, node, graph->nodes) {
        if (connected[node->index])
            continue;
        if (node->place.kind != NODE_STEP || (node->phase->step->incidental && !kept->any_step))
            node->hidden = true;
        else if (kept->any_data && !kept->any_step)
            node->hidden |= !touches(node->phase->step, kept);
    }
}

static int by_writing(const Node *a, const Node *b)
{
    if (a->place.file != b->place.file)
        return COMPARE(a->place.file->index, b->place.file->index);
    return a->era != b->era ? COMPARE(a->era, b->era) : COMPARE(a->rank, b->rank);
}

static int by_path(const Node *a, const Node *b)
{
    const File *x = a->place.file, *y = b->place.file;
    int order = x == y ? 0 : g_strcmp0(x->path, y->path);
    return order ? order : g_strcmp0(x->host, y->host);
}

static int by_path_and_writing(const void *first, const void *second)
{
    const Node *a = *(Node *const *)first, *b = *(Node *const *)second;
    int order = by_path(a, b);
    return order ? order : by_writing(a, b);
}

static void number_versions(Graph *graph)
{
    g_autoptr(GPtrArray) data = g_ptr_array_new();
    FOR_EACH (Node, node, graph->nodes)
        if (node->place.kind != NODE_STEP)
            g_ptr_array_add(data, node);
    g_ptr_array_sort(data, by_path_and_writing);

    Node **nodes = (Node **)data->pdata;
    for (guint first = 0, end = 0; first < data->len; first = end) {
        while (end < data->len && by_path(nodes[end], nodes[first]) == 0)
            end++;
        if (by_writing(nodes[first], nodes[end - 1]) == 0)
            continue;
        nodes[first]->version = 1;
        for (guint i = first + 1; i < end; i++)
            nodes[i]->version = nodes[i - 1]->version + (by_writing(nodes[i], nodes[i - 1]) != 0);
    }
}

Graph *graph_build(const Analysis *analysis, const GraphOptions *options, GError **error)
{
    const Workflow *workflow = analysis->workflow;
    g_autoptr(Scope) kept = scope_filter(workflow, options->filter, options->exclude, error);
    g_autoptr(Scope) focus = kept ? scope_match(workflow, options->focus, "--focus", error) : NULL;
    if (!focus)
        return NULL;

    g_autoptr(Graph) graph = graph_new(analysis->facts, options->level);
    add_steps(graph, kept);
    graph_add_versions(graph, kept);
    graph_add_openings(graph, kept);
    if (options->level == LEVEL_ADDRESS &&
        !graph_add_regions(graph, kept, options->page_size, error))
        return NULL;
    hide_strays(graph, kept);
    number_versions(graph);
    graph_mark(graph, analysis);
    if (options->focus)
        graph_focus(graph, focus, options->depth);
    return g_steal_pointer(&graph);
}
