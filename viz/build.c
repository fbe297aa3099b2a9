#include "viz/build.h"

static bool wrote_anything(const Task *task)
{
    FOR_EACH (Opening, opening, task->openings)
        if (opening->mode & (TRACE_MODE_WRITE | TRACE_MODE_FRESH))
            return true;
    return list_length(task->versions) > 0;
}

/* A task that only looks into a file, like h5ls, depends on nobody. No edge leaves it, so it can
 * safely stand behind the file's creator. */
static void place_behind_creators(const Graph *graph, const Task *task, Node *last)
{
    FOR_EACH (Opening, opening, task->openings) {
        const File *file = file_whole(opening->file);
        const Node *creator = graph_task_at(graph, file->creator, file->created);
        if (creator && file->creator != task)
            last->rank = MAX(last->rank, creator->rank + 2);
    }
}

static void add_tasks(Graph *graph, const Scope *kept)
{
    FOR_EACH (Task, task, graph->workflow->tasks) {
        Node *previous = NULL;
        FOR_EACH (Phase, phase, task->phases) {
            Node *node = graph_add_task(graph, phase);
            node->hidden = !kept->tasks[task->index];
            graph_connect(graph, previous, node, EDGE_SEQUEL);
            previous = node;
        }
    }
    FOR_EACH (Task, task, graph->workflow->tasks) {
        Node *last = graph_task_at(graph, task, TIME_NEVER);
        if (last && !wrote_anything(task))
            place_behind_creators(graph, task, last);
    }
}

static bool touches(const Task *task, const Scope *scope)
{
    FOR_EACH (Access, access, task->accesses)
        if (access_moved_data(access) && scope_has_dataset(scope, access->dataset))
            return true;
    return false;
}

/* Such as the file with which Python tries out its temporary folder. */
static bool is_probe(const File *file)
{
    enum { LARGEST = 64 };
    if (file->kind != FILE_PLAIN || file->fate != FATE_REMOVED || file->stamp.size > LARGEST)
        return false;
    FOR_EACH (Opening, opening, file->openings)
        if (opening->task != file->creator ||
            traffic_of_action(&opening->traffic, TRACE_WRITE).bytes > LARGEST)
            return false;
    return true;
}

/* Data needs a task that is shown. So does a task, if the filter names data alone. */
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
        if (node->place.kind != NODE_TASK)
            node->hidden = true;
        else if (kept->any_data && !kept->any_task)
            node->hidden |= !touches(node->phase->task, kept);
    }
}

static int by_path_and_rank(const void *first, const void *second)
{
    const Node *a = *(Node *const *)first, *b = *(Node *const *)second;
    int order =
        a->place.file == b->place.file ? 0 : g_strcmp0(a->place.file->path, b->place.file->path);
    return order ? order : COMPARE(a->rank, b->rank);
}

static void number_versions(Graph *graph)
{
    g_autoptr(GPtrArray) data = g_ptr_array_new();
    FOR_EACH (Node, node, graph->nodes)
        if (node->place.kind != NODE_TASK)
            g_ptr_array_add(data, node);
    g_ptr_array_sort(data, by_path_and_rank);

    Node **nodes = (Node **)data->pdata;
    for (guint first = 0, end = 0; first < data->len; first = end) {
        const char *path = nodes[first]->place.file->path;
        while (end < data->len && g_str_equal(nodes[end]->place.file->path, path))
            end++;
        if (nodes[first]->rank == nodes[end - 1]->rank)
            continue;
        nodes[first]->version = 1;
        for (guint i = first + 1; i < end; i++)
            nodes[i]->version = nodes[i - 1]->version + (nodes[i]->rank != nodes[i - 1]->rank);
    }
}

Graph *graph_build(const Workflow *workflow, const GPtrArray *findings, const GraphOptions *options,
                   GError **error)
{
    g_autoptr(Scope) kept = scope_filter(workflow, options->filter, options->exclude, error);
    g_autoptr(Scope) focus = kept ? scope_match(workflow, options->focus, "--focus", error) : NULL;
    if (!focus)
        return NULL;

    g_autoptr(Graph) graph = graph_new(workflow, options->level);
    add_tasks(graph, kept);
    graph_add_versions(graph, kept);
    graph_add_openings(graph, kept);
    if (options->level == LEVEL_ADDRESS &&
        !graph_add_regions(graph, kept, options->page_size, error))
        return NULL;
    hide_strays(graph, kept);
    number_versions(graph);
    graph_mark_findings(graph, findings);
    if (options->focus)
        graph_focus(graph, focus, options->depth);
    return g_steal_pointer(&graph);
}
