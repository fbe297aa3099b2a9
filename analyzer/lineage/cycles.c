/* Tarjan's strongly connected components, without recursion: chains of steps can be long. */
#include "lineage/cycles.h"

typedef struct Node {
    GPtrArray *readers; /* Node */
    guint next_reader;
    guint order, lowest; /* from 1 */
    bool finished;
    struct Node *caller;
    struct Node *below; /* on the stack of nodes that have no component yet */
} Node;

typedef struct {
    Node *nodes, *stack;
    guint visited;
    guint *cycles;
} Search;

static void add_edges(Node *nodes, const Version *version)
{
    if (!version->producer)
        return;
    GPtrArray **readers = &nodes[version->producer->index].readers;
    FOR_EACH (Use, use, version->uses)
        list_add(readers, &nodes[use->reader->index]);
}

static Node *enter(Search *search, Node *node, Node *caller)
{
    node->order = node->lowest = ++search->visited;
    node->caller = caller;
    node->below = search->stack;
    search->stack = node;
    return node;
}

static Node *leave(Search *search, Node *node)
{
    if (node->lowest < node->order) {
        node->caller->lowest = MIN(node->caller->lowest, node->lowest);
        return node->caller;
    }
    guint cycle = search->stack == node ? 0 : node->order;
    for (; search->stack != node->below; search->stack = search->stack->below) {
        search->stack->finished = true;
        search->cycles[search->stack - search->nodes] = cycle;
    }
    return node->caller;
}

static void search_from(Search *search, Node *root)
{
    for (Node *node = enter(search, root, NULL); node;) {
        if (node->next_reader == list_length(node->readers)) {
            node = leave(search, node);
            continue;
        }
        Node *reader = g_ptr_array_index(node->readers, node->next_reader++);
        if (!reader->order)
            node = enter(search, reader, node);
        else if (!reader->finished)
            node->lowest = MIN(node->lowest, reader->order);
    }
}

guint *cycles_find(const Lineage *lineage, const GPtrArray *datasets)
{
    guint count = lineage->workflow->steps->len;
    g_autofree Node *nodes = g_new0(Node, count);
    FOR_EACH (Dataset, dataset, datasets)
        FOR_EACH (Version, version, dataset_versions(lineage, dataset))
            add_edges(nodes, version);

    Search search = {.nodes = nodes, .cycles = g_new0(guint, count)};
    for (guint i = 0; i < count; i++)
        if (!nodes[i].order)
            search_from(&search, &nodes[i]);
    for (guint i = 0; i < count; i++)
        g_clear_pointer(&nodes[i].readers, g_ptr_array_unref);
    return search.cycles;
}
