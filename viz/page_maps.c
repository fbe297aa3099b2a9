/* The address maps. One with too many pieces is drawn in slices, which keep exact byte counts. */
#include "viz/page.h"

#include <stdlib.h>
#include <string.h>

enum { BYTES_PER_ROW = 200, BYTES_PER_PIECE = 20, FEWEST_PIECES = 32, MOST_PIECES = 4000 };

typedef struct {
    guint owner;
    int64_t bytes, written, read, again, rewritten;
} Count;

typedef struct {
    Page *page;
    json_t *pieces, *names;
    GHashTable *places; /* an owner -> 1 + its place in names, from OWNER_FIRST_DATASET on */
} Map;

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

static void add_piece(Map *map, int64_t bytes, guint owner, guint use)
{
    if (bytes > 0)
        json_array_append_new(map->pieces,
                              json_pack("[IIi]", (json_int_t)bytes, place_of(map, owner), use));
}

static void add_pieces(Map *map, const GArray *stretches, int64_t size)
{
    int64_t at = 0;
    FOR_EACH_VALUE (Stretch, stretch, stretches) {
        add_piece(map, stretch->start - at, OWNER_NONE, 0);
        add_piece(map, stretch->end - stretch->start, stretch->owner, stretch_use(stretch));
        at = stretch->end;
    }
    add_piece(map, size - at, OWNER_NONE, 0);
}

static void count_bytes(Count *count, const Stretch *stretch, int64_t bytes)
{
    guint use = stretch_use(stretch);
    count->bytes += bytes;
    count->written += use & USE_WRITTEN ? bytes : 0;
    count->read += use & USE_READ ? bytes : 0;
    count->again += use & USE_READ_AGAIN ? bytes : 0;
    count->rewritten += use & USE_REWRITTEN ? bytes : 0;
}

static json_t *count_json(Map *map, const Count *count)
{
    return json_pack("[IIIIII]", (json_int_t)count->bytes, place_of(map, count->owner),
                     (json_int_t)count->written, (json_int_t)count->read, (json_int_t)count->again,
                     (json_int_t)count->rewritten);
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

static int64_t unread(const Count *count)
{
    return count->bytes - count->read + count->rewritten;
}

/* What nobody read is the last to lose its name. */
static int unread_and_largest_first(const void *first, const void *second)
{
    const Count *a = first, *b = second;
    if (unread(a) != unread(b))
        return COMPARE(unread(b), unread(a));
    return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes) : COMPARE(a->owner, b->owner);
}

/* The page adds these up itself from pieces, but cannot from slices. It also adds up the slices,
 * and shows what the owners beyond `limit` leave over as one row. */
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
    g_autoptr(GList) sorted =
        g_list_sort(g_hash_table_get_values(counts), unread_and_largest_first);
    for (GList *link = sorted; link && json_array_size(totals) < limit; link = link->next)
        json_array_append_new(totals, count_json(map, link->data));
    return json_pack("[oi]", totals, g_hash_table_size(counts));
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
        json_array_append_new(json, owner_totals(&map, stretches, size, pieces));
    }
    return json;
}

/* A map is kept as JSON in one of the page's strings, so that files of one layout share it. */
void page_add_maps(Page *page, const Stretches *survey, json_t *data)
{
    json_t *maps = json_array();
    int left_out = 0;
    int64_t budget = (int64_t)page->limit * BYTES_PER_ROW;
    guint pieces =
        CLAMP(budget / BYTES_PER_PIECE / (page->files->len + 1), FEWEST_PIECES, MOST_PIECES);
    FOR_EACH (File, file, page->files) {
        const GArray *stretches = survey[file->index].stretches;
        left_out += stretches && budget <= 0;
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
    json_object_update_new(data, json_pack("{so si}", "maps", maps, "maps_left_out", left_out));
}
