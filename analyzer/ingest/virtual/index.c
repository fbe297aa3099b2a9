#include "ingest/virtual/index.h"

/* Some mappings, of which those up to some time are in a map. */
typedef struct {
    GPtrArray *mappings;
    guint applied;
    OwnerMap *map;
} Sight;

struct VirtualIndex {
    const Dataset *view;
    GHashTable *by_step; /* Sight; NULL stands for everyone */
};

static void sight_free(void *pointer)
{
    Sight *sight = pointer;
    g_ptr_array_unref(sight->mappings);
    owner_map_free(sight->map);
    g_free(sight);
}

static void add_to_sight(VirtualIndex *index, Step *step, Mapping *mapping)
{
    Sight *sight = g_hash_table_lookup(index->by_step, step);
    if (!sight) {
        sight = g_new0(Sight, 1);
        sight->map = owner_map_new();
        g_hash_table_insert(index->by_step, step, sight);
    }
    list_add(&sight->mappings, mapping);
}

/* Where mappings of one moment overlap, a source that is there hides one that is not. */
static int compare_mappings(const void *a, const void *b)
{
    const Mapping *x = *(Mapping *const *)a, *y = *(Mapping *const *)b;
    return x->time != y->time ? COMPARE(x->time, y->time) : COMPARE(y->missing, x->missing);
}

VirtualIndex *virtual_index_new(const Dataset *view)
{
    VirtualIndex *index = g_new(VirtualIndex, 1);
    *index = (VirtualIndex){view, g_hash_table_new_full(NULL, NULL, NULL, sight_free)};
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    FOR_EACH_VALUE (Mapping, mapping, view->mappings)
        g_ptr_array_add(sorted, mapping);
    g_ptr_array_sort(sorted, compare_mappings);
    FOR_EACH (Mapping, mapping, sorted) {
        add_to_sight(index, NULL, mapping);
        /* What its maker saw may be long out of date when the same step reads. */
        if (mapping->step && mapping->time > view->created)
            add_to_sight(index, mapping->step, mapping);
    }
    return index;
}

void virtual_index_free(VirtualIndex *index)
{
    g_hash_table_unref(index->by_step);
    g_free(index);
}

static GArray *find_in_sight(const VirtualIndex *index, Sight *sight, Time time, Region *region)
{
    for (; sight->applied < sight->mappings->len; sight->applied++) {
        Mapping *mapping = g_ptr_array_index(sight->mappings, sight->applied);
        if (mapping->time > time)
            break;
        g_autoptr(Region) covered = region_of_selection(mapping->selection, index->view);
        owner_map_assign(sight->map, covered, mapping);
    }
    return owner_map_find(sight->map, region);
}

static GArray *find_for_step(VirtualIndex *index, const Step *step, Time time, Region *region)
{
    Sight *own = g_hash_table_lookup(index->by_step, step);
    Sight *everyone = g_hash_table_lookup(index->by_step, NULL);
    GArray *shares = find_in_sight(index, own ? own : everyone, time, region);
    const Share *last = shares->len ? &g_array_index(shares, Share, shares->len - 1) : NULL;
    if (!own || !last || last->owner)
        return shares;

    g_autoptr(GArray) more = find_in_sight(index, everyone, time, last->region);
    g_array_set_size(shares, shares->len - 1);
    FOR_EACH_VALUE (Share, share, more)
        g_array_append_vals(shares, &(Share){share->owner, region_ref(share->region)}, 1);
    return shares;
}

/* Mappings lie in one array. Subtracting 1 wraps NULL to the largest value. */
static int compare_shares(const void *a, const void *b)
{
    return COMPARE((uintptr_t)((const Share *)a)->owner - 1,
                   (uintptr_t)((const Share *)b)->owner - 1);
}

GArray *virtual_index_find(VirtualIndex *index, const Step *step, Time time, Region *region)
{
    GArray *shares = find_for_step(index, step, time, region);
    g_array_sort(shares, compare_shares);
    return shares;
}
