#include "facts/products.h"

#include "facts/keep.h"

/* So many stages lead up to its writer. */
#define LEAST_DEPTH 3

static int compare_levels(const void *first, const void *second)
{
    return COMPARE((*(Dependency *const *)first)->to->level,
                   (*(Dependency *const *)second)->to->level);
}

/* By Step.index: how often the stage changes on the longest way to it. */
static guint *find_depths(const Facts *facts)
{
    guint *depths = g_new0(guint, facts->workflow->steps->len);
    g_autoptr(GPtrArray) dependencies = g_ptr_array_new();
    FOR_EACH (Dependency, dependency, facts->lineage->dependencies)
        g_ptr_array_add(dependencies, dependency);
    g_ptr_array_sort(dependencies, compare_levels);
    FOR_EACH (Dependency, dependency, dependencies) {
        const Step *from = dependency->from->step, *to = dependency->to->step;
        depths[to->index] =
            MAX(depths[to->index], depths[from->index] + (from->stage != to->stage));
    }
    return depths;
}

/* Steps that feed no other read it, and under half of its datasets. */
static bool is_sampled_at_the_end(const Facts *facts, const File *file)
{
    guint read = 0, all = 0;
    FOR_EACH (Dataset, dataset, file->datasets) {
        bool is_read = false;
        FOR_EACH (Version, version, dataset_versions(facts->lineage, dataset)) {
            FOR_EACH (Use, use, version->uses) {
                if (list_length(step_flow(facts->lineage, use->reader)->outputs))
                    return false;
                is_read = true;
            }
        }
        all += !dataset->coordinate;
        read += !dataset->coordinate && is_read;
    }
    return read > 0 && 2 * read < all;
}

static void *find_products(const Facts *facts)
{
    GHashTable *products = g_hash_table_new(NULL, NULL);
    if (facts_results_declared(facts))
        return products;
    g_autofree guint *depths = find_depths(facts);
    FOR_EACH (File, file, facts->workflow->files)
        if (file->creator && file->fate == FATE_PRESENT &&
            depths[file->creator->index] >= LEAST_DEPTH && is_sampled_at_the_end(facts, file))
            g_hash_table_add(products, file);
    return products;
}

bool file_is_presumed_product(const Facts *facts, const File *file)
{
    static const Fact fact = {find_products, (GDestroyNotify)g_hash_table_unref};
    return g_hash_table_contains((GHashTable *)facts_get(facts, &fact), file);
}
