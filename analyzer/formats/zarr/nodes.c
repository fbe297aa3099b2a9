#include "formats/zarr/nodes.h"

#include "base/search.h"

#include <string.h>

typedef struct {
    Workflow *workflow;
    ZarrNodes *nodes;
    const Document *document;
    const char *folder;
} Reading;

static void node_free(void *pointer)
{
    ZarrNode *node = pointer;
    json_decref(node->metadata);
    g_free(node);
}

void zarr_nodes_free(ZarrNodes *nodes)
{
    g_hash_table_unref(nodes->by_folder);
    g_hash_table_unref(nodes->moved_from);
    g_free(nodes->paths);
    g_free(nodes);
}

const char *zarr_nodes_path(const ZarrNodes *nodes, const File *file)
{
    return nodes->paths[file->index];
}

ZarrNode *zarr_nodes_find(const ZarrNodes *nodes, const char *folder, Time time)
{
    const GPtrArray *list = g_hash_table_lookup(nodes->by_folder, folder);
    guint over = list_count_at_most(list, offsetof(ZarrNode, ended), time);
    return over < list_length(list) ? g_ptr_array_index(list, over) : NULL;
}

static ZarrNode *add_node(const Reading *reading, const char *folder, ZarrKind kind)
{
    ZarrNode *node = g_new(ZarrNode, 1);
    const Document *document = reading->document;

    *node = (ZarrNode){
        .folder = workflow_intern(reading->workflow, folder),
        .kind = kind,
        .created = document->time,
        .ended = TIME_NEVER,
        .host = document->file ? document->file->host : NULL,
    };
    GPtrArray *list = g_hash_table_lookup(reading->nodes->by_folder, folder);
    if (!list) {
        list = g_ptr_array_new_with_free_func(node_free);
        g_hash_table_insert(reading->nodes->by_folder, (char *)node->folder, list);
    }
    g_ptr_array_add(list, node);
    return node;
}

static void update(ZarrNode *node, const char *folder, json_t *metadata, bool defines)
{
    const char *slash = strrchr(folder, '/');
    node->coordinate |= zarr_is_coordinate(metadata, slash ? slash + 1 : folder);
    if (defines) {
        json_decref(node->metadata);
        node->metadata = json_incref(metadata);
    }
}

/* A metadata file that is replaced, as on a resize, is still the same node's. */
static void read_own(const Reading *reading, const char *name, json_t *metadata)
{
    const File *file = reading->document->file;
    ZarrKind kind = zarr_kind(name, metadata);
    Time time = file ? MIN(reading->document->time, file->ended - 1) : reading->document->time;
    ZarrNode *node = zarr_nodes_find(reading->nodes, reading->folder, time);

    if (!node && kind != ZARR_NOTHING) {
        node = add_node(reading, reading->folder, kind);
        node->creator = file ? file->creator : NULL;
        node->created = file ? file->created : time;
    }
    if (!node)
        return;
    update(node, reading->folder, metadata, kind != ZARR_NOTHING);
    if (kind == ZARR_NOTHING)
        return;
    node->kind = kind;
    g_autofree char *origin = g_path_get_dirname(reading->document->path);
    if (strcmp(origin, node->folder) != 0)
        g_hash_table_insert(reading->nodes->moved_from, g_steal_pointer(&origin), node);
    if (file && file->fate == FATE_REMOVED && node->ended == TIME_NEVER) {
        node->ended = file->ended;
        node->ended_by = file->ended_by;
    }
}

/* A consolidated copy stands in only for metadata that was never seen itself. */
static void read_copy(const char *path, json_t *copy, void *context)
{
    const Reading *reading = context;
    g_autofree char *full = g_build_filename(reading->folder, path, NULL);
    g_autofree char *folder = g_path_get_dirname(full);
    ZarrKind kind = zarr_kind(full + strlen(folder) + (full[strlen(folder)] == '/'), copy);
    ZarrNode *node = zarr_nodes_find(reading->nodes, folder, reading->document->time);

    if (!node && kind != ZARR_NOTHING && !g_hash_table_contains(reading->nodes->by_folder, folder))
        update(add_node(reading, folder, kind), folder, copy, true);
    else if (node)
        update(node, folder, copy, false);
}

static void join_pieces(Workflow *workflow)
{
    Document *all = (Document *)(void *)workflow->documents->data;
    g_autoptr(GString) text = g_string_new(NULL);
    guint count = workflow->documents->len, kept = 0;

    for (guint first = 0, next; first < count; first = next) {
        g_string_assign(text, all[first].text);
        for (next = first + 1; next < count && all[next].continues; next++)
            g_string_append(text, all[next].text);
        all[kept] = all[first];
        if (next > first + 1)
            all[kept].text = workflow_intern(workflow, text->str);
        kept++;
    }
    g_array_set_size(workflow->documents, kept);
}

static void read_documents(Workflow *workflow, ZarrNodes *nodes, bool copies)
{
    /* Every reader of a store records the same texts. */
    g_autoptr(GHashTable) read = g_hash_table_new(NULL, NULL);

    FOR_EACH_VALUE (Document, document, workflow->documents) {
        const File *file = document->file;
        const char *earlier = file ? g_hash_table_lookup(read, file) : NULL;
        if (g_strcmp0(earlier, document->text) == 0 ||
            (copies && !strstr(document->text, "\"metadata\"")))
            continue;
        g_hash_table_insert(read, (File *)file, (char *)document->text);

        g_autofree char *name = g_path_get_basename(document->path);
        const char *moved = file ? zarr_nodes_path(nodes, file) : "";
        g_autofree char *folder =
            g_path_get_dirname(g_str_has_suffix(moved, name) ? moved : document->path);
        Reading reading = {workflow, nodes, document, folder};
        json_t *metadata = zarr_parse(document->text);
        if (copies)
            zarr_visit_consolidated(metadata, read_copy, &reading);
        else
            read_own(&reading, name, metadata);
        json_decref(metadata);
    }
}

ZarrNodes *zarr_nodes_new(Workflow *workflow)
{
    ZarrNodes *nodes = g_new(ZarrNodes, 1);
    nodes->by_folder =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    nodes->moved_from = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    nodes->paths = g_new0(const char *, workflow->files->len);

    for (guint i = workflow->files->len; i-- > 0;) {
        const File *file = g_ptr_array_index(workflow->files, i);
        const char *later = file->successor ? nodes->paths[file->successor->index] : NULL;
        nodes->paths[i] = later ? later : file->path;
    }
    join_pieces(workflow);
    read_documents(workflow, nodes, false);
    read_documents(workflow, nodes, true);
    return nodes;
}
