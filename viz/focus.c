/* Hides all but the chosen nodes and what lies just upstream and downstream of them. */
#include "viz/build.h"

static bool holds_chosen(const File *file, const Scope *focus)
{
    FOR_EACH (Dataset, dataset, file->datasets)
        if (scope_has_dataset(focus, dataset))
            return true;
    return focus->files[file->index];
}

static bool step_is_chosen(const Graph *graph, const Step *step, const Scope *focus)
{
    /* Where there are no data nodes, the steps that move the data stand for it. */
    if (graph->level == LEVEL_TASK)
        FOR_EACH (Access, access, step->accesses)
            if (access_moved_data(access) && scope_has_dataset(focus, access->dataset))
                return true;
    return focus->steps[step->index];
}

static bool is_chosen(const Graph *graph, const Node *node, const Scope *focus)
{
    const Place *place = &node->place;
    if (place->kind == NODE_STEP)
        return step_is_chosen(graph, node->phase->step, focus);
    if (place->kind == NODE_FILE)
        return holds_chosen(place->file, focus);
    return place->dataset ? scope_has_dataset(focus, place->dataset)
                          : focus->files[place->file->index];
}

/* Sets `near` for the nodes up to `depth` steps away from the focus, in one direction. */
static void spread(const Graph *graph, int depth, bool downstream, bool *near)
{
    g_autofree GSList **next = g_new0(GSList *, graph->nodes->len);
    FOR_EACH (Edge, edge, graph->edges) {
        Node *from = downstream ? edge->from : edge->to, *to = downstream ? edge->to : edge->from;
        if (!to->hidden)
            next[from->index] = g_slist_prepend(next[from->index], to);
    }

    g_autofree int *distance = g_new(int, graph->nodes->len);
    GQueue queue = G_QUEUE_INIT;
    FOR_EACH (Node, node, graph->nodes) {
        distance[node->index] = node->focused ? 0 : -1;
        if (node->focused)
            g_queue_push_tail(&queue, node);
    }
    for (Node *node; (node = g_queue_pop_head(&queue));) {
        near[node->index] = true;
        for (GSList *link = next[node->index]; link; link = link->next) {
            Node *other = link->data;
            if (distance[other->index] >= 0 || distance[node->index] >= depth)
                continue;
            distance[other->index] = distance[node->index] + (other->place.kind == NODE_STEP);
            g_queue_push_tail(&queue, other);
        }
    }
    FOR_EACH (Node, node, graph->nodes)
        g_slist_free(next[node->index]);
}

void graph_focus(Graph *graph, const Scope *focus, int depth)
{
    FOR_EACH (Node, node, graph->nodes)
        node->focused = !node->hidden && is_chosen(graph, node, focus);
    g_autofree bool *near = g_new0(bool, graph->nodes->len);
    spread(graph, depth, true, near);
    spread(graph, depth, false, near);
    FOR_EACH (Node, node, graph->nodes)
        node->hidden = !near[node->index];
}
