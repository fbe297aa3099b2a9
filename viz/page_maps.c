/* The address maps. One with too many pieces is drawn in slices, which keep exact byte counts. */
#include "viz/page.h"

#include "load/requests.h"

enum { PIECES_PER_ROW = 8, FEWEST_PIECES = 32, MOST_PIECES = 4000, OWNERS_LISTED = 200 };

typedef struct {
    guint owner;
    int64_t bytes, written, read, again;
} Count;

typedef struct {
    Page *page;
    json_t *pieces, *names;
    GHashTable *places; /* an owner -> 1 + its place in names, from OWNER_FIRST_DATASET on */
} Map;

static void survey_run(const Request *run, void *context)
{
    if (run->offset < 0 || run->size <= 0)
        return;
    Extent extent = {.owner = run->kind == TRACE_METADATA ? OWNER_METADATA : OWNER_OTHER,
                     .written = run->action == TRACE_WRITE,
                     .reads = run->action == TRACE_READ};
    if (run->kind == TRACE_RAW && run->dataset && run->dataset->name)
        extent.owner = OWNER_FIRST_DATASET + run->dataset->index;

    Extents *set = (Extents *)context + run->opening->file->index;
    bool gapless = run->stride == run->size;
    int64_t count = gapless ? 1 : run->stride == 0 ? MIN(run->count, 2) : run->count;
    for (int64_t k = 0; k < count; k++) {
        extent.start = run->offset + k * run->stride;
        extent.end = extent.start + run->size * (gapless ? run->count : 1);
        if (extent.start >= 0 && extent.end > extent.start)
            extents_add(set, &extent);
    }
}

Extents *page_survey(const Workflow *workflow)
{
    Extents *survey = g_new0(Extents, list_length(workflow->files));
    load_requests_unordered(workflow, survey_run, survey);
    FOR_EACH (File, file, workflow->files)
        extents_settle(&survey[file->index]);
    return survey;
}

void page_survey_free(const Workflow *workflow, Extents *survey)
{
    FOR_EACH (File, file, workflow->files)
        g_clear_pointer(&survey[file->index].extents, g_array_unref);
    g_free(survey);
}

/* Datasets are numbered within the map, which is shorter. */
static json_int_t place_of(Map *map, guint owner)
{
    if (owner < OWNER_FIRST_DATASET)
        return owner;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(map->places, GUINT_TO_POINTER(owner)));
    if (!place) {
        const Dataset *dataset = map->page->workflow->datasets->pdata[owner - OWNER_FIRST_DATASET];
        json_array_append_new(map->names, page_string(map->page, dataset->name));
        place = json_array_size(map->names);
        g_hash_table_insert(map->places, GUINT_TO_POINTER(owner), GUINT_TO_POINTER(place));
    }
    return OWNER_FIRST_DATASET + place - 1;
}

static void add_piece(Map *map, int64_t bytes, guint owner, int state)
{
    if (bytes > 0)
        json_array_append_new(map->pieces,
                              json_pack("[IIi]", (json_int_t)bytes, place_of(map, owner), state));
}

static void add_pieces(Map *map, const GArray *extents, int64_t size)
{
    int64_t at = 0;
    FOR_EACH_VALUE (Extent, extent, extents) {
        add_piece(map, extent->start - at, OWNER_NONE, 0);
        add_piece(map, extent->end - extent->start, extent->owner,
                  2 * extent->reads + extent->written);
        at = extent->end;
    }
    add_piece(map, size - at, OWNER_NONE, 0);
}

static void count_bytes(Count *count, const Extent *extent, int64_t bytes)
{
    count->bytes += bytes;
    count->written += extent->written ? bytes : 0;
    count->read += extent->reads > 0 ? bytes : 0;
    count->again += extent->reads > 1 ? bytes : 0;
}

static json_t *count_json(Map *map, const Count *count)
{
    return json_pack("[IIIII]", (json_int_t)count->bytes, place_of(map, count->owner),
                     (json_int_t)count->written, (json_int_t)count->read, (json_int_t)count->again);
}

static Count *count_for(GHashTable *counts, guint owner)
{
    Count *count = g_hash_table_lookup(counts, GUINT_TO_POINTER(owner));
    if (!count) {
        count = g_new0(Count, 1);
        count->owner = owner;
        g_hash_table_insert(counts, GUINT_TO_POINTER(owner), count);
    }
    return count;
}

/* A slice goes to the owner of most of it. */
static void add_slices(Map *map, const GArray *extents, int64_t size, guint slices)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    int64_t width = size / slices + 1;
    guint next = 0;
    for (int64_t start = 0, end; start < size; start = end) {
        end = start + MIN(width, size - start);
        Count slice = {OWNER_NONE};
        int64_t most = 0;
        g_hash_table_remove_all(owners);
        for (; next < extents->len; next++) {
            const Extent *extent = &g_array_index(extents, Extent, next);
            if (extent->start >= end)
                break;
            int64_t bytes = MIN(extent->end, end) - MAX(extent->start, start);
            Count *owned = count_for(owners, extent->owner);
            count_bytes(&slice, extent, bytes);
            count_bytes(owned, extent, bytes);
            if (owned->bytes > most) {
                most = owned->bytes;
                slice.owner = extent->owner;
            }
            if (extent->end > end)
                break;
        }
        slice.bytes = end - start;
        json_array_append_new(map->pieces, count_json(map, &slice));
    }
}

static int largest_first(const void *first, const void *second)
{
    const Count *a = first, *b = second;
    return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes) : COMPARE(a->owner, b->owner);
}

/* The page adds these up itself from pieces, but cannot from slices. */
static json_t *owner_totals(Map *map, const GArray *extents, int64_t size, guint limit)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH_VALUE (Extent, extent, extents) {
        count_bytes(count_for(counts, extent->owner), extent, extent->end - extent->start);
        size -= extent->end - extent->start;
    }
    if (size > 0)
        count_for(counts, OWNER_NONE)->bytes = size;
    json_t *totals = json_array();
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(counts), largest_first);
    for (GList *link = sorted; link && json_array_size(totals) < limit; link = link->next)
        json_array_append_new(totals, count_json(map, link->data));
    return totals;
}

static json_t *map_json(Page *page, const File *file, const GArray *extents, guint pieces)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Map map = {page, json_array(), json_array(), places};
    int64_t size = MAX(file->stamp.size, g_array_index(extents, Extent, extents->len - 1).end);
    json_t *json = json_pack("[Ioo]", (json_int_t)file->index, map.names, map.pieces);
    if (extents->len <= pieces) {
        add_pieces(&map, extents, size);
    } else {
        add_slices(&map, extents, size, pieces / 2);
        json_array_append_new(json, owner_totals(&map, extents, size, MIN(pieces, OWNERS_LISTED)));
    }
    return json;
}

json_t *page_maps(Page *page, const Extents *survey)
{
    json_t *maps = json_array();
    int64_t budget = (int64_t)page->limit * PIECES_PER_ROW;
    guint pieces = CLAMP(budget / (page->files->len + 1), FEWEST_PIECES, MOST_PIECES);
    FOR_EACH (File, file, page->files) {
        const GArray *extents = survey[file->index].extents;
        if (extents && budget > 0) {
            json_array_append_new(maps, map_json(page, file, extents, pieces));
            budget -= MIN(extents->len, pieces);
        }
    }
    return maps;
}
