/* The map is a stack of immutable layers, in which the newer hide the older. A layer is merged
 * into the one below once they are of like size, so there are few and each span is copied rarely.
 * A layer with several owners is a span tree whose leaves name them. */
#include "region/owner_map.h"

#include "region/tree.h"

#define LAYER_RATIO 4
/* In spans. A layer of one owner shares its tree with the caller, and a merge would copy it twice.
 */
#define MAX_PAINTED_WEIGHT (1 << 20)

typedef struct {
    Region *tree;
    void *owner; /* of all its elements; NULL: see the leaves */
} Layer;

struct OwnerMap {
    GArray *layers;
    guint settled;       /* so many of the oldest layers proved too intricate to merge */
    GPtrArray *labelled; /* owners, by their leaves' label - 1; NULL until there is one */
    GHashTable *leaf_of; /* by owner */
};

static void clear_layer(void *layer)
{
    region_unref(((Layer *)layer)->tree);
}

OwnerMap *owner_map_new(void)
{
    OwnerMap *map = g_new0(OwnerMap, 1);
    map->layers = g_array_new(FALSE, FALSE, sizeof(Layer));
    g_array_set_clear_func(map->layers, clear_layer);
    return map;
}

void owner_map_free(OwnerMap *map)
{
    g_array_unref(map->layers);
    g_clear_pointer(&map->labelled, g_ptr_array_unref);
    g_clear_pointer(&map->leaf_of, g_hash_table_unref);
    g_free(map);
}

static Region *leaf_for(OwnerMap *map, void *owner)
{
    if (!map->labelled) {
        map->labelled = g_ptr_array_new();
        map->leaf_of = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)region_unref);
    }
    Region *leaf = g_hash_table_lookup(map->leaf_of, owner);
    if (!leaf) {
        g_ptr_array_add(map->labelled, owner);
        leaf = tree_leaf(map->labelled->len);
        g_hash_table_insert(map->leaf_of, owner, leaf);
    }
    return leaf;
}

static void *owner_of(const OwnerMap *map, const Region *leaf)
{
    return g_ptr_array_index(map->labelled, leaf->hash - 1);
}

/* NULL if it is too intricate. */
static Region *tree_with_owners(OwnerMap *map, const Layer *layer)
{
    if (!layer->owner)
        return region_ref(layer->tree);
    Box box;
    bool failed;
    region_bounds(layer->tree, &box);
    g_autoptr(Region) paint = tree_of_box(&box, leaf_for(map, layer->owner));
    return tree_combine(TREE_INTERSECTION, paint, layer->tree, &failed);
}

static Layer merge_layers(OwnerMap *map, const Layer *newer, const Layer *older)
{
    bool failed;
    if (newer->owner == older->owner)
        return (Layer){tree_combine(TREE_UNION, newer->tree, older->tree, &failed), newer->owner};
    g_autoptr(Region) above = tree_with_owners(map, newer);
    g_autoptr(Region) below = tree_with_owners(map, older);
    return (Layer){above && below ? tree_combine(TREE_UNION, above, below, &failed) : NULL, NULL};
}

static bool is_worth_merging(const Layer *newer, const Layer *older, bool is_bottom)
{
    if (older->tree->weight / LAYER_RATIO > newer->tree->weight)
        return false;
    if (!older->owner || older->owner == newer->owner)
        return true;
    /* A box at the bottom would be cut into as many pieces as ever come to lie on it. */
    return !(is_bottom && older->tree->solid) && older->tree->weight <= MAX_PAINTED_WEIGHT;
}

void owner_map_assign(OwnerMap *map, Region *region, void *owner)
{
    if (!region)
        return;
    Layer top = {tree_with_exactness(region_ref(region), true), owner};
    while (map->layers->len > map->settled) {
        const Layer *below = &g_array_index(map->layers, Layer, map->layers->len - 1);
        if (!is_worth_merging(&top, below, map->layers->len == 1))
            break;
        Layer merged = merge_layers(map, &top, below);
        if (!merged.tree) {
            map->settled = map->layers->len;
            break;
        }
        clear_layer(&top);
        g_array_set_size(map->layers, map->layers->len - 1);
        top = merged;
    }
    g_array_append_val(map->layers, top);
}

static void clear_share(void *share)
{
    region_unref(((Share *)share)->region);
}

static GArray *shares_new(void)
{
    GArray *shares = g_array_new(FALSE, FALSE, sizeof(Share));
    g_array_set_clear_func(shares, clear_share);
    return shares;
}

static void shares_add(GArray *shares, void *owner, Region *taken)
{
    Share share = {owner, taken};
    g_array_append_val(shares, share);
}

/* A plain region for each owner in the tree. `known` owns the answers, as nodes are shared. */
static const GArray *split_by_owner(const OwnerMap *map, Region *node, GHashTable *known)
{
    GArray *shares = g_hash_table_lookup(known, node);
    if (shares)
        return shares;
    shares = shares_new();
    g_hash_table_insert(known, node, shares);
    if (node->rank == 0) {
        shares_add(shares, owner_of(map, node), tree_leaf(NO_LABEL));
        return shares;
    }

    g_autoptr(GHashTable) lines = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (const Span *span = node->spans; span < node->spans + node->length; span++) {
        const GArray *parts = split_by_owner(map, span->child, known);
        FOR_EACH_VALUE (Share, part, parts) {
            Line *line = g_hash_table_lookup(lines, part->owner);
            if (!line) {
                line = g_new0(Line, 1);
                g_hash_table_insert(lines, part->owner, line);
                shares_add(shares, part->owner, NULL);
            }
            line_append(line, span->start, span->stop, part->region);
        }
    }
    FOR_EACH_VALUE (Share, share, shares)
        share->region = line_finish(g_hash_table_lookup(lines, share->owner), node->period);
    return shares;
}

static void add_shares_of_tree(const OwnerMap *map, GArray *shares, Region *tree, bool exact)
{
    if (tree->solid) {
        Box box;
        region_bounds(tree, &box);
        while (tree->rank)
            tree = tree->spans[0].child;
        Region *plain = tree_with_exactness(region_of_box(&box), exact);
        shares_add(shares, owner_of(map, tree), plain);
        return;
    }
    g_autoptr(GHashTable) known =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    const GArray *parts = split_by_owner(map, tree, known);
    FOR_EACH_VALUE (Share, part, parts)
        shares_add(shares, part->owner, tree_with_exactness(region_ref(part->region), exact));
}

GArray *owner_map_find(OwnerMap *map, Region *region)
{
    GArray *shares = shares_new();
    bool exact = region_is_exact(region), failed;
    Region *rest = region_ref(region);
    for (guint i = map->layers->len; rest && i-- > 0;) {
        const Layer *layer = &g_array_index(map->layers, Layer, i);
        g_autoptr(Region) found = tree_combine(TREE_INTERSECTION, layer->tree, rest, &failed);
        if (failed)
            found = region_ref(layer->tree);
        if (!found)
            continue;
        exact &= !failed;
        if (layer->owner)
            shares_add(shares, layer->owner, tree_with_exactness(region_ref(found), exact));
        else
            add_shares_of_tree(map, shares, found, exact);

        Region *smaller = tree_combine(TREE_DIFFERENCE, rest, found, &failed);
        exact &= !failed;
        if (!failed) {
            region_unref(rest);
            rest = smaller;
        }
    }
    if (rest)
        shares_add(shares, NULL, tree_with_exactness(rest, exact));
    return shares;
}
