/* Edges from versions and their uses. Calls and requests are counted by step and dataset, so where
 * a step wrote or read several versions of a dataset, they are shared out by volume. */
#include "viz/build.h"

#include <math.h>

/* How much of one step's reads or writes of one dataset has been given to edges. */
typedef struct {
    double given, total;
} Share;

static bool has_regions(const Dataset *dataset)
{
    if (dataset->kind == DATASET_BYTES)
        return true;
    if (dataset->kind != DATASET_ARRAY || dataset->file->format->is_store)
        return false;
    FOR_EACH (Access, access, dataset->accesses)
        if (traffic_of_kind(&access->traffic, TRACE_RAW).bytes > 0)
            return true;
    return false;
}

bool graph_place_of(const Graph *graph, Dataset *dataset, Place *place)
{
    if (graph->level == LEVEL_ADDRESS && has_regions(dataset))
        return false;
    *place = (Place){.kind = NODE_FILE, .file = file_whole(dataset->file)};
    if (graph->level != LEVEL_FILE && dataset->kind != DATASET_BYTES) {
        place->kind = NODE_DATASET;
        place->dataset = dataset;
    }
    return true;
}

static double weight(int64_t bytes)
{
    return (double)MAX(bytes, 1);
}

static Share *share_of(GHashTable *shares, Dataset *dataset)
{
    Share *share = g_hash_table_lookup(shares, dataset);
    if (!share) {
        share = g_new0(Share, 1);
        g_hash_table_insert(shares, dataset, share);
    }
    return share;
}

/* Rounds so that the portions add up to the amount. */
static int64_t portion(int64_t amount, const Share *share, double part)
{
    return llround((double)amount * ((share->given + part) / share->total)) -
           llround((double)amount * (share->given / share->total));
}

static EdgeLoad take_share(const Access *access, enum trace_action action, Share *share,
                           int64_t bytes)
{
    if (!access)
        return (EdgeLoad){.bytes = bytes};
    double part = weight(bytes);
    const Tally *calls = &access->calls[action];
    /* Writes that a cache deferred take their time after the calls. */
    Time busy = MAX(calls->busy, traffic_of_action(&access->traffic, action).busy);
    EdgeLoad load = {.bytes = portion(calls->bytes, share, part),
                     .calls = portion(calls->count, share, part),
                     .busy = portion(busy, share, part)};
    for (int kind = TRACE_RAW; kind <= TRACE_METADATA; kind++) {
        const Tally *requests = &access->traffic.of[action][kind];
        load.requests[kind] =
            (Tally){portion(requests->count, share, part), portion(requests->bytes, share, part),
                    portion(requests->busy, share, part)};
    }
    load.shared = part < share->total;
    share->given += part;
    return load;
}

static Node *producer_of(const Graph *graph, const Version *version)
{
    return version->phase ? graph->of_phase[version->phase->index] : NULL;
}

/* The node that each version's values come from, by index; NULL if it is not drawn. */
static Node **place_versions(Graph *graph, const Scope *kept)
{
    Node **sources = g_new0(Node *, list_length(graph->lineage->versions));
    FOR_EACH (Version, version, graph->lineage->versions) {
        Dataset *dataset = version->dataset;
        bool idle_attributes = dataset->kind == DATASET_ATTRIBUTES && !list_length(version->uses);
        Place place;
        if (idle_attributes || !scope_has_dataset(kept, dataset))
            continue;
        if (graph->level == LEVEL_TASK) {
            sources[version->index] = producer_of(graph, version);
        } else if (graph_place_of(graph, dataset, &place)) {
            Node *node = graph_data(graph, &place, producer_of(graph, version), version->first);
            node->bytes += version->bytes;
            sources[version->index] = node;
        }
    }
    return sources;
}

static void add_writes(Graph *graph, const Step *step, Node *const *sources, GHashTable *shares)
{
    g_hash_table_remove_all(shares);
    FOR_EACH (Version, version, step_flow(graph->lineage, step)->versions)
        share_of(shares, version->dataset)->total += weight(version->bytes);
    FOR_EACH (Version, version, step_flow(graph->lineage, step)->versions) {
        EdgeLoad load = take_share(workflow_find_access(graph->workflow, step, version->dataset),
                                   TRACE_WRITE, share_of(shares, version->dataset), version->bytes);
        Edge *edge =
            graph_connect(graph, producer_of(graph, version), sources[version->index], EDGE_DATA);
        if (edge)
            edge_load_add(&edge->load, &load);
    }
}

static void add_reads(Graph *graph, const Step *step, Node *const *sources, GHashTable *shares)
{
    g_hash_table_remove_all(shares);
    FOR_EACH (Use, use, step_flow(graph->lineage, step)->uses)
        share_of(shares, use->version->dataset)->total += weight(use->bytes);
    /* Where it also read its own writes, all beyond its uses is put down to that. */
    FOR_EACH (Version, version, step_flow(graph->lineage, step)->versions) {
        const Access *access = workflow_find_access(graph->workflow, step, version->dataset);
        Share *share = share_of(shares, version->dataset);
        if (version->read_back && access)
            share->total = MAX(share->total, weight(access->calls[TRACE_READ].bytes));
    }
    FOR_EACH (Use, use, step_flow(graph->lineage, step)->uses) {
        Dataset *dataset = use->version->dataset;
        EdgeLoad load = take_share(workflow_find_access(graph->workflow, step, dataset), TRACE_READ,
                                   share_of(shares, dataset), use->bytes);
        Edge *edge = graph_connect(graph, sources[use->version->index],
                                   graph->of_phase[use->phase->index], EDGE_DATA);
        if (edge)
            edge_load_add(&edge->load, &load);
    }
}

void graph_add_versions(Graph *graph, const Scope *kept)
{
    g_autofree Node **sources = place_versions(graph, kept);
    g_autoptr(GHashTable) shares = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH (Step, step, graph->workflow->steps) {
        add_writes(graph, step, sources, shares);
        add_reads(graph, step, sources, shares);
    }
}
