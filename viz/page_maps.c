/* The address maps. One with too many pieces is drawn in slices, which keep exact byte counts. */
#include "viz/page.h"

#include "ingest/requests.h"
#include "model/extent.h"

#include <stdlib.h>
#include <string.h>

enum {
    BYTES_PER_ROW = 200,
    BYTES_PER_PIECE = 20,
    FEWEST_PIECES = 32,
    MOST_PIECES = 4000,
    OWNERS_LISTED = 200
};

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
    if (run->offset < 0 || run->size <= 0 || run->opening->sniffing)
        return;
    Stretch stretch = {.owner = run->kind == TRACE_METADATA ? OWNER_METADATA : OWNER_OTHER,
                       .written = run->action == TRACE_WRITE,
                       .reads = run->action == TRACE_READ};
    if (run->kind == TRACE_RAW && run->dataset && run->dataset->name)
        stretch.owner = OWNER_FIRST_DATASET + run->dataset->index;

    Stretches *set = (Stretches *)context + run->opening->file->index;
    bool gapless = run->stride == run->size;
    int64_t count = gapless ? 1 : MIN(run->count, run->stride ? MAX_REQUESTS_IN_RUN : 2);
    for (int64_t k = 0; k < count; k++) {
        stretch.start = run->offset + k * run->stride;
        stretch.end = stretch.start + run->size * (gapless ? run->count : 1);
        if (stretch.start >= 0 && stretch.end > stretch.start)
            stretches_add(set, &stretch);
    }
}

Stretches *page_survey(const Workflow *workflow)
{
    Stretches *survey = g_new0(Stretches, list_length(workflow->files));
    requests_visit_unordered(workflow, survey_run, survey);
    FOR_EACH (File, file, workflow->files)
        stretches_settle(&survey[file->index]);
    return survey;
}

void page_survey_free(const Workflow *workflow, Stretches *survey)
{
    FOR_EACH (File, file, workflow->files)
        g_clear_pointer(&survey[file->index].stretches, g_array_unref);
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

static void add_pieces(Map *map, const GArray *stretches, int64_t size)
{
    int64_t at = 0;
    FOR_EACH_VALUE (Stretch, stretch, stretches) {
        add_piece(map, stretch->start - at, OWNER_NONE, 0);
        add_piece(map, stretch->end - stretch->start, stretch->owner,
                  2 * stretch->reads + stretch->written);
        at = stretch->end;
    }
    add_piece(map, size - at, OWNER_NONE, 0);
}

static void count_bytes(Count *count, const Stretch *stretch, int64_t bytes)
{
    count->bytes += bytes;
    count->written += stretch->written ? bytes : 0;
    count->read += stretch->reads > 0 ? bytes : 0;
    count->again += stretch->reads > 1 ? bytes : 0;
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
static void add_slices(Map *map, const GArray *stretches, int64_t size, guint slices)
{
    g_autoptr(GHashTable) owners = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    int64_t width = size / slices + 1;
    guint next = 0;
    for (int64_t start = 0, end; start < size; start = end) {
        end = start + MIN(width, size - start);
        Count slice = {OWNER_NONE};
        int64_t most = 0;
        g_hash_table_remove_all(owners);
        for (; next < stretches->len; next++) {
            const Stretch *stretch = &g_array_index(stretches, Stretch, next);
            if (stretch->start >= end)
                break;
            int64_t bytes = MIN(stretch->end, end) - MAX(stretch->start, start);
            Count *owned = count_for(owners, stretch->owner);
            count_bytes(&slice, stretch, bytes);
            count_bytes(owned, stretch, bytes);
            if (owned->bytes > most) {
                most = owned->bytes;
                slice.owner = stretch->owner;
            }
            if (stretch->end > end)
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
static json_t *owner_totals(Map *map, const GArray *stretches, int64_t size, guint limit)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH_VALUE (Stretch, stretch, stretches) {
        count_bytes(count_for(counts, stretch->owner), stretch, stretch->end - stretch->start);
        size -= stretch->end - stretch->start;
    }
    if (size > 0)
        count_for(counts, OWNER_NONE)->bytes = size;
    json_t *totals = json_array();
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(counts), largest_first);
    for (GList *link = sorted; link && json_array_size(totals) < limit; link = link->next)
        json_array_append_new(totals, count_json(map, link->data));
    return totals;
}

static json_t *map_json(Page *page, const File *file, const GArray *stretches, guint pieces)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Map map = {page, json_array(), json_array(), places};
    int64_t size = MAX(file->stamp.size, g_array_index(stretches, Stretch, stretches->len - 1).end);
    json_t *json = json_pack("[oo]", map.names, map.pieces);
    if (stretches->len <= pieces) {
        add_pieces(&map, stretches, size);
    } else {
        add_slices(&map, stretches, size, pieces / 2);
        json_array_append_new(json,
                              owner_totals(&map, stretches, size, MIN(pieces, OWNERS_LISTED)));
    }
    return json;
}

/* A map is kept as JSON in one of the page's strings, so that files of one layout share it. */
json_t *page_maps(Page *page, const Stretches *survey)
{
    json_t *maps = json_array();
    int64_t budget = (int64_t)page->limit * BYTES_PER_ROW;
    guint pieces =
        CLAMP(budget / BYTES_PER_PIECE / (page->files->len + 1), FEWEST_PIECES, MOST_PIECES);
    FOR_EACH (File, file, page->files) {
        const GArray *stretches = survey[file->index].stretches;
        if (!stretches || budget <= 0)
            continue;
        json_t *map = map_json(page, file, stretches, pieces);
        char *text = json_dumps(map, JSON_COMPACT);
        if (!g_hash_table_contains(page->string_places, text))
            budget -= (int64_t)strlen(text);
        json_array_append_new(maps,
                              json_pack("[Io]", (json_int_t)file->index, page_string(page, text)));
        free(text);
        json_decref(map);
    }
    return maps;
}
