#include "viz/graph.h"

const char *const level_names[] = {"task", "file", "dataset", "address", NULL};

static guint place_hash(const void *key)
{
    const Place *place = key;
    guint hash = place->file->index * 2654435761U + (place->dataset ? place->dataset->index : 0);
    hash = hash * 2246822519U + (place->part ? place->part->index : 0);
    return hash * 3266489917U + (guint)place->page * 2 + place->metadata;
}

static gboolean place_equal(const void *first, const void *second)
{
    const Place *a = first, *b = second;
    return a->kind == b->kind && a->file == b->file && a->dataset == b->dataset &&
           a->part == b->part && a->page == b->page && a->metadata == b->metadata;
}

static guint edge_hash(const void *key)
{
    const Edge *edge = key;
    return edge->from->index * 2654435761U + edge->to->index;
}

static gboolean edge_equal(const void *first, const void *second)
{
    const Edge *a = first, *b = second;
    return a->from == b->from && a->to == b->to;
}

static void node_free(void *item)
{
    Node *node = item;
    g_clear_pointer(&node->findings, g_ptr_array_unref);
    g_clear_pointer(&node->actions, g_ptr_array_unref);
    g_free(node);
}

Graph *graph_new(const Facts *facts, Level level)
{
    Graph *graph = g_new0(Graph, 1);
    graph->workflow = facts->workflow;
    graph->lineage = facts->lineage;
    graph->facts = facts;
    graph->level = level;
    graph->eras = eras_of_rewrites(graph->lineage);
    graph->nodes = g_ptr_array_new_with_free_func(node_free);
    graph->edges = g_ptr_array_new_with_free_func(g_free);
    graph->of_phase = g_new0(Node *, list_length(graph->lineage->phases));
    graph->places = g_hash_table_new(place_hash, place_equal);
    graph->pairs = g_hash_table_new(edge_hash, edge_equal);
    return graph;
}

void graph_free(Graph *graph)
{
    g_hash_table_unref(graph->pairs);
    g_hash_table_unref(graph->places);
    eras_free(graph->eras);
    g_free(graph->of_phase);
    g_ptr_array_unref(graph->edges);
    g_ptr_array_unref(graph->nodes);
    g_free(graph);
}

static Node *add_node(Graph *graph, guint rank, Phase *phase)
{
    Node *node = g_new0(Node, 1);
    node->index = graph->nodes->len;
    node->rank = rank;
    node->phase = phase;
    g_ptr_array_add(graph->nodes, node);
    return node;
}

Node *graph_add_step(Graph *graph, Phase *phase)
{
    Node *node = add_node(graph, 2 * phase->level + 1, phase);
    node->place.kind = NODE_STEP;
    graph->of_phase[phase->index] = node;
    return node;
}

/* A place's nodes are listed from the latest era and the highest rank down. They mostly come in
 * rising order, so the one sought is near the head. */
Node *graph_data(Graph *graph, const Place *place, const Node *writer, Time written)
{
    guint rank = writer ? writer->rank + 1 : 0;
    guint era = writer ? era_at(graph->eras, place->file, written) : 0;
    Node *higher = NULL, *next = g_hash_table_lookup(graph->places, place);
    for (; next && (next->era != era ? next->era > era : next->rank > rank); next = next->sibling)
        higher = next;
    if (next && next->era == era && next->rank == rank) {
        next->written = MIN(next->written, written);
        return next;
    }
    Node *node = add_node(graph, rank, writer ? writer->phase : NULL);
    node->place = *place;
    node->written = written;
    node->era = era;
    node->sibling = next;
    if (higher)
        higher->sibling = node;
    else
        g_hash_table_replace(graph->places, &node->place, node);
    return node;
}

Node *graph_data_before(const Graph *graph, const Place *place, const Node *reader, Time time)
{
    Node *node = g_hash_table_lookup(graph->places, place);
    while (node && node->phase && (node->rank > reader->rank || node->written > time))
        node = node->sibling;
    return node;
}

Node *graph_step_at(const Graph *graph, const Step *step, Time time)
{
    const GPtrArray *phases = step ? step_flow(graph->lineage, step)->phases : NULL;
    if (!phases)
        return NULL;
    guint low = 0, high = phases->len;
    while (high - low > 1) {
        guint middle = low + (high - low) / 2;
        const Phase *phase = phases->pdata[middle];
        if (phase->began <= time)
            low = middle;
        else
            high = middle;
    }
    const Phase *phase = phases->pdata[low];
    return graph->of_phase[phase->index];
}

Edge *graph_connect(Graph *graph, Node *from, Node *to, EdgeKind kind)
{
    if (!from || !to || from->rank >= to->rank)
        return NULL;
    Edge wanted = {.from = from, .to = to, .kind = kind};
    Edge *edge = g_hash_table_lookup(graph->pairs, &wanted);
    if (!edge) {
        edge = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(graph->edges, edge);
        g_hash_table_add(graph->pairs, edge);
    }
    if (kind == EDGE_DATA)
        edge->kind = kind;
    return edge;
}

void edge_load_add(EdgeLoad *sum, const EdgeLoad *more)
{
    sum->bytes += more->bytes;
    sum->calls += more->calls;
    sum->busy += more->busy;
    sum->shared |= more->shared;
    for (int kind = TRACE_RAW; kind <= TRACE_METADATA; kind++) {
        sum->requests[kind].count += more->requests[kind].count;
        sum->requests[kind].bytes += more->requests[kind].bytes;
        sum->requests[kind].busy += more->requests[kind].busy;
    }
}

double edge_load_bandwidth(const EdgeLoad *load)
{
    return load->busy > 0 ? (double)load->bytes / time_seconds(load->busy) : 0;
}

File *file_whole(File *file)
{
    while (file->whole)
        file = file->whole;
    return file;
}
