/* The address level: a node for each page of a file and each owner of bytes in it. */
#include "viz/build.h"

#include "ingest/requests.h"
#include "model/extent.h"

enum { PAGES_PER_FILE = 8, SMALLEST_PAGE = 4096, MAX_NODES = 2000000 };

typedef struct {
    Graph *graph;
    const Scope *kept;
    int64_t page_size;
    enum trace_action action; /* of this pass: reads need all the writes in place */
} Pass;

static int64_t page_size_for(const File *file)
{
    int64_t size = file->stamp.size;
    /* A file whose writer died has no last size. */
    if (size < 0)
        FOR_EACH (Opening, opening, file->openings)
            size = MAX(size, traffic_of_action(&opening->traffic, TRACE_WRITE).bytes);
    int64_t page = SMALLEST_PAGE;
    while (page < size / PAGES_PER_FILE)
        page *= 2;
    return page;
}

static Edge *connect_page(const Pass *pass, const Request *run, const Place *place, Node *step)
{
    Graph *graph = pass->graph;
    if (pass->action == TRACE_WRITE)
        return graph_connect(graph, step, graph_data(graph, place, step, run->began), EDGE_DATA);

    Node *region = graph_data_before(graph, place, step, run->ended);
    /* Metadata is written without an owner, and so is some raw data that is read with one. */
    if (!region && place->dataset) {
        Place unowned = *place;
        unowned.dataset = NULL;
        region = graph_data_before(graph, &unowned, step, run->ended);
    }
    if (!region && !place->file->creator)
        region = graph_data(graph, place, NULL, 0);
    return graph_connect(graph, region, step, EDGE_DATA);
}

/* Adds `count` requests that move `bytes` between `start` and `end`, all in one page. */
static void add_to_edge(Edge *edge, const Request *run, int64_t start, int64_t end, int64_t count,
                        int64_t bytes)
{
    Node *region = run->action == TRACE_WRITE ? edge->to : edge->from;
    region->start = region->end ? MIN(region->start, start) : start;
    region->end = MAX(region->end, end);
    if (run->action == TRACE_WRITE || !region->phase)
        region->bytes = MIN(region->bytes + bytes, region->end - region->start);

    Time busy = (Time)((double)run->busy * (double)bytes / (double)run->size / run->count);
    EdgeLoad load = {.bytes = bytes, .calls = count, .busy = busy};
    load.requests[run->kind] = (Tally){count, bytes, busy};
    edge_load_add(&edge->load, &load);
}

static bool wanted(const Pass *pass, const Request *run, const Place *place)
{
    if (run->action != pass->action || run->offset < 0 || run->size <= 0 ||
        run->opening->sniffing || place->file->format->is_store)
        return false;
    return place->dataset ? scope_has_dataset(pass->kept, place->dataset)
                          : pass->kept->files[place->file->index];
}

static void add_run(const Request *run, void *context)
{
    const Pass *pass = context;
    File *file = run->opening->file;
    Place place = {.kind = NODE_REGION,
                   .file = file_whole(file),
                   .part = file->whole ? file : NULL,
                   .page = -1,
                   .metadata = run->kind == TRACE_METADATA};
    if (!place.metadata && run->dataset && run->dataset->kind == DATASET_ARRAY)
        place.dataset = run->dataset;
    Node *step = graph_step_at(pass->graph, run->step, run->began);
    if (!step || !wanted(pass, run, &place))
        return;

    int64_t page_size = pass->page_size ? pass->page_size : page_size_for(file);
    Edge *edge = NULL;
    for (int64_t k = 0; k < MIN(run->count, MAX_REQUESTS_IN_RUN); k++) {
        int64_t offset = run->offset + k * run->stride, end = offset + run->size;
        for (int64_t start = offset, stop; start < end; start = stop) {
            if (pass->graph->nodes->len > MAX_NODES)
                return;
            if (place.page != start / page_size) {
                place.page = start / page_size;
                edge = connect_page(pass, run, &place, step);
            }
            stop = start + MIN(end - start, page_size - start % page_size);
            if (edge)
                add_to_edge(edge, run, start, stop, start == offset, stop - start);
        }
    }
}

static void connect_use(Graph *graph, const Use *use, const GSList *regions)
{
    const Version *version = use->version;
    Node *reader = graph->of_phase[use->phase->index];
    guint rank = version->phase ? graph->of_phase[version->phase->index]->rank + 1 : 0;
    guint era = version->phase ? era_at(graph->eras, version->dataset->file, version->first) : 0;
    for (const GSList *link = regions; link; link = link->next)
        if (g_hash_table_contains(graph->pairs, &(Edge){.from = link->data, .to = reader}))
            return;
    for (const GSList *link = regions; link; link = link->next) {
        Node *region = link->data;
        bool holds_it = region->rank == rank && region->era == era;
        Edge *edge = holds_it ? graph_connect(graph, region, reader, EDGE_DATA) : NULL;
        double share = (double)use->bytes / (double)MAX(version->bytes, 1);
        if (edge)
            edge->load = (EdgeLoad){.bytes = (int64_t)(share * region->bytes), .shared = true};
    }
}

/* A reader whose requests name no dataset, like cp, or were not seen, still read the dataset. */
static void add_unplaced_uses(Graph *graph)
{
    guint count = list_length(graph->workflow->datasets);
    g_autofree GSList **regions = g_new0(GSList *, count);
    FOR_EACH (Node, node, graph->nodes) {
        const Dataset *dataset = node->place.dataset;
        if (node->place.kind == NODE_REGION && dataset)
            regions[dataset->index] = g_slist_prepend(regions[dataset->index], node);
    }
    FOR_EACH (Step, step, graph->workflow->steps) {
        FOR_EACH (Use, use, step_flow(graph->lineage, step)->uses) {
            const Dataset *dataset = use->version->dataset;
            const Access *access = workflow_find_access(graph->workflow, step, dataset);
            if (dataset->kind == DATASET_ARRAY && access &&
                access->traffic.of[TRACE_READ][TRACE_RAW].count == 0)
                connect_use(graph, use, regions[dataset->index]);
        }
    }
    for (guint i = 0; i < count; i++)
        g_slist_free(regions[i]);
}

bool graph_add_regions(Graph *graph, const Scope *kept, int64_t page_size, GError **error)
{
    Pass pass = {graph, kept, page_size, TRACE_WRITE};
    requests_visit(graph->workflow, add_run, &pass);
    pass.action = TRACE_READ;
    requests_visit(graph->workflow, add_run, &pass);
    add_unplaced_uses(graph);
    if (graph->nodes->len <= MAX_NODES)
        return true;
    g_set_error(error, DAYU_ERROR, 0,
                "the files have more than %d regions: give a larger --page-size, or a --filter",
                MAX_NODES);
    return false;
}
