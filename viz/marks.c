/* Puts each finding, and the action that it asks for, on the nodes of its subjects and steps. */
#include "viz/build.h"

static void mark(Node *node, Finding *finding)
{
    guint length = list_length(node->findings);
    if (!length || node->findings->pdata[length - 1] != finding)
        list_add(&node->findings, finding);
}

static void index_node(GHashTable *nodes_of, void *subject, Node *node)
{
    GPtrArray *nodes = g_hash_table_lookup(nodes_of, subject);
    if (!nodes) {
        nodes = g_ptr_array_new();
        g_hash_table_insert(nodes_of, subject, nodes);
    }
    g_ptr_array_add(nodes, node);
}

/* Of several versions, those that the finding's steps wrote; all, if they wrote none. */
static void mark_versions(const GPtrArray *nodes, Finding *finding, GHashTable *steps)
{
    bool marked = false;
    FOR_EACH (Node, node, nodes) {
        if (node->phase && g_hash_table_contains(steps, node->phase->step)) {
            mark(node, finding);
            marked = true;
        }
    }
    if (!marked)
        FOR_EACH (Node, node, nodes)
            mark(node, finding);
}

/* What an action merely makes pointless is not marked with it. */
static void mark_actions(Graph *graph, const Actions *actions)
{
    g_autoptr(GHashTable) asked_for = g_hash_table_new(NULL, NULL);
    FOR_EACH (Action, action, actions->list)
        FOR_EACH (Finding, finding, action->findings)
            g_hash_table_insert(asked_for, finding, action);
    FOR_EACH (Node, node, graph->nodes) {
        FOR_EACH (Finding, finding, node->findings) {
            Action *action = g_hash_table_lookup(asked_for, finding);
            if (action && !(node->actions && g_ptr_array_find(node->actions, action, NULL)))
                list_add(&node->actions, action);
        }
    }
}

void graph_mark(Graph *graph, const Analysis *analysis)
{
    g_autoptr(GHashTable) nodes_of =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Node, node, graph->nodes) {
        if (node->place.file)
            index_node(nodes_of, node->place.file, node);
        if (node->place.dataset)
            index_node(nodes_of, node->place.dataset, node);
    }

    g_autoptr(GHashTable) steps = g_hash_table_new(NULL, NULL);
    FOR_EACH (Finding, finding, analysis->findings) {
        g_hash_table_remove_all(steps);
        FOR_EACH (Step, step, finding->steps) {
            g_hash_table_add(steps, step);
            FOR_EACH (Phase, phase, step_flow(graph->lineage, step)->phases)
                mark(graph->of_phase[phase->index], finding);
        }
        FOR_EACH_VALUE (Subject, subject, finding->subjects) {
            Dataset *dataset = subject->dataset;
            bool by_file = !dataset || dataset->kind == DATASET_BYTES || graph->level == LEVEL_FILE;
            void *key = by_file ? (void *)file_whole(subject->file) : dataset;
            mark_versions(g_hash_table_lookup(nodes_of, key), finding, steps);
        }
    }
    mark_actions(graph, analysis->actions);
}
