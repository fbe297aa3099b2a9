/* A Zarr store becomes one file, its arrays datasets, and each opening of a chunk an operation. */
#include "formats/formats.h"
#include "formats/zarr/nodes.h"
#include "ingest/plain/plain.h"
#include "model/shards.h"

#include <string.h>

typedef struct {
    Workflow *workflow;
    ZarrNodes *nodes;
    GHashTable *stores; /* the last, by folder */
    GString *selection;
} Gathering;

/* Cuts the last component off, unless that would leave nothing. */
static bool go_up(char *path)
{
    char *slash = strrchr(path, '/');
    if (!slash || slash == path)
        return false;
    *slash = '\0';
    return true;
}

static File *add_store(Gathering *gathering, const char *folder, const ZarrNode *root)
{
    File *store = workflow_add_file(gathering->workflow, folder, &zarr_format, root->created);
    File *former = g_hash_table_lookup(gathering->stores, folder);

    store->host = root->host;
    store->creator = root->creator;
    store->stamp.size = 0;
    store->ended = root->ended;
    store->ended_by = root->ended_by;
    store->fate = root->ended == TIME_NEVER ? FATE_PRESENT : FATE_REMOVED;
    if (former && former->ended <= store->created) {
        former->successor = store;
        store->predecessor = former;
        if (former->ended_by == store->creator)
            former->fate = FATE_REPLACED;
    }
    g_hash_table_insert(gathering->stores, (char *)store->path, store);
    return store;
}

/* A reader may open an array of an existing store without a look at the groups above it. Then only
 * the name tells where the store begins. */
static File *store_by_name(Gathering *gathering, const ZarrNode *node)
{
    g_autofree char *folder = g_strdup(node->folder);

    while (!g_str_has_suffix(folder, ".zarr"))
        if (!go_up(folder))
            return NULL;
    if (strcmp(folder, node->folder) == 0)
        return NULL;
    File *store = g_hash_table_lookup(gathering->stores, folder);
    ZarrNode root = {.created = node->created, .ended = TIME_NEVER, .host = node->host};
    return store ? store : add_store(gathering, folder, &root);
}

static File *store_of(Gathering *gathering, ZarrNode *node)
{
    if (node->store)
        return node->store;

    g_autofree char *folder = g_strdup(node->folder);
    ZarrNode *parent =
        go_up(folder) ? zarr_nodes_find(gathering->nodes, folder, node->created) : NULL;
    if (parent && parent->kind == ZARR_GROUP)
        node->store = store_of(gathering, parent);
    else if (!node->creator)
        node->store = store_by_name(gathering, node);
    if (!node->store)
        node->store = add_store(gathering, node->folder, node);
    return node->store;
}

static Dataset *dataset_of(Gathering *gathering, ZarrNode *node)
{
    if (node->dataset)
        return node->dataset;

    File *store = store_of(gathering, node);
    const char *name = node->folder + strlen(store->path);
    Dataset *dataset = workflow_add_dataset(gathering->workflow, store, DATASET_ARRAY,
                                            *name ? name : "/", node->created);
    zarr_describe(gathering->workflow, node->metadata, dataset);
    dataset->coordinate = node->coordinate;
    dataset->creator = node->creator;
    dataset->deleted = node->ended;
    dataset->deleted_by = node->ended_by;
    node->dataset = dataset;
    return dataset;
}

/* Gives the chunk's selection and returns its number of elements, or 0 if they are unknown. */
static int64_t select_chunk(Gathering *gathering, const Dataset *dataset, const int64_t *place,
                            const char **selection)
{
    int64_t start[TRACE_MAX_RANK], length[TRACE_MAX_RANK], elements = 1;

    *selection = NULL;
    if (dataset->rank != 0 && !dataset->chunks)
        return 0;
    for (int axis = 0; axis < dataset->rank; axis++) {
        start[axis] = place[axis] * dataset->chunks[axis];
        /* A chunk beyond the last shape is from before the array shrank. */
        int64_t left = dataset->shape[axis] - start[axis];
        length[axis] = left > 0 ? MIN(left, dataset->chunks[axis]) : dataset->chunks[axis];
        if (__builtin_mul_overflow(elements, length[axis], &elements) || elements > 1LL << 40)
            return 0;
    }
    g_string_truncate(gathering->selection, 0);
    plain_select_box(gathering->selection, dataset->rank, start, length);
    *selection = workflow_intern(gathering->workflow, gathering->selection->str);
    return elements;
}

/* To change part of a chunk, Zarr reads all of it. A step that does so to its own chunk is not
 * reading its output back. */
static bool is_rewriting(const File *chunk, const Step *reader)
{
    return chunk->creator == reader && chunk->successor && chunk->successor->creator == reader;
}

/* How many chunks a shard holds at each stage of being filled is not known: only its bytes are. */
static bool is_being_filled(const File *chunk, const Step *step)
{
    const File *before = chunk->predecessor;
    return dataset_is_sharded(chunk->chunk_of) &&
           (is_rewriting(chunk, step) || (before && is_rewriting(before, step)));
}

static void add_transfer(Gathering *gathering, const Opening *opening, enum trace_action action,
                         const int64_t *place)
{
    Dataset *dataset = opening->file->chunk_of;
    Operation operation;
    Step *step = plain_sum_requests(opening, action, &operation);
    if (!step)
        return;

    int64_t elements = select_chunk(gathering, dataset, place, &operation.selection);
    int64_t size = action == TRACE_READ ? opening->before.size : opening->after.size;
    double share = size > operation.bytes ? (double)operation.bytes / (double)size : 1;
    if (elements > 0 && !dataset->variable && !is_being_filled(opening->file, step))
        operation.bytes = (int64_t)((double)elements * share) * dataset->element_size;
    operation.inexact |= share < 1; /* some of a shard's chunks */
    operation.route = ROUTE_CHUNK;
    if (action == TRACE_READ && is_rewriting(opening->file, step))
        operation.selection = "";

    Access *access = plain_add(gathering->workflow, step, dataset, &operation, 0);
    access->opened = MIN(access->opened, opening->opened);
    access->closed = MAX(access->closed, opening->closed);
}

static void count_traffic(Workflow *workflow, const Opening *opening, Dataset *dataset)
{
    if (opening->requests)
        traffic_add(&workflow_access(workflow, opening->step, dataset)->traffic, &opening->traffic);
}

static void add_chunk(Gathering *gathering, File *file, Dataset *dataset, const int64_t *place)
{
    file->chunk_of = dataset;
    FOR_EACH (Opening, opening, file->openings) {
        add_transfer(gathering, opening, TRACE_READ, place);
        add_transfer(gathering, opening, TRACE_WRITE, place);
        count_traffic(gathering->workflow, opening, dataset);
    }
}

static void add_metadata(Gathering *gathering, File *file, ZarrNode *node)
{
    FOR_EACH (Opening, opening, file->openings) {
        for (int action = TRACE_READ; action <= TRACE_WRITE; action++) {
            opening->traffic.of[action][TRACE_METADATA] = opening->traffic.of[action][TRACE_RAW];
            opening->traffic.of[action][TRACE_RAW] = (Tally){0};
        }
        if (node->kind == ZARR_ARRAY)
            count_traffic(gathering->workflow, opening, dataset_of(gathering, node));
    }
}

static void gather_file(Gathering *gathering, File *file)
{
    const char *path = zarr_nodes_path(gathering->nodes, file);
    g_autofree char *folder = g_strdup(path);
    ZarrNode *node = NULL;

    while (!node && go_up(folder)) {
        node = zarr_nodes_find(gathering->nodes, folder, file->created);
        /* A file that was removed before its store moved still has the old path. */
        if (!node && file->fate == FATE_REMOVED)
            node = g_hash_table_lookup(gathering->nodes->moved_from, folder);
    }
    if (!node)
        return;

    const char *key = path + strlen(folder) + 1;
    int64_t place[TRACE_MAX_RANK];
    if (zarr_is_metadata_name(key))
        add_metadata(gathering, file, node);
    else if (node->kind == ZARR_ARRAY &&
             zarr_parse_key(key, dataset_of(gathering, node)->rank, place))
        add_chunk(gathering, file, node->dataset, place);
    else if (!g_str_has_suffix(key, ".partial")) /* what an interrupted write leaves */
        return;

    file->whole = store_of(gathering, node);
    list_add(&file->whole->parts, file);
    if (!file->successor && file->stamp.size > 0)
        file->whole->stamp.size += file->stamp.size;
}

void zarr_gather_stores(Workflow *workflow)
{
    if (!workflow->documents->len)
        return;
    g_autoptr(ZarrNodes) nodes = zarr_nodes_new(workflow);
    g_autoptr(GHashTable) stores = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) selection = g_string_new(NULL);
    Gathering gathering = {workflow, nodes, stores, selection};

    FOR_EACH (File, file, workflow->files)
        if (!file->format->has_datasets && !file->whole)
            gather_file(&gathering, file);
}
