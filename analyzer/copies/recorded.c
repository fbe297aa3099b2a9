/* Adds the fingerprints of a part's operations up to one of the part. */
#include "base/search.h"
#include "copies/part.h"

#include <string.h>

const Operation *part_operations(const Part *part, guint *count)
{
    const GArray *all = part->access->operations;
    *count = 0;
    if (!all)
        return NULL;
    const Operation *operations = (const Operation *)all->data;
    guint low = values_count_at_most(all, offsetof(Operation, began), part->first - 1);
    while (low + *count < all->len && operations[low + *count].began <= part->last)
        ++*count;
    return operations + low;
}

/* Any other filter may store values that differ from the ones written. */
static bool filters_are_lossless(const Dataset *dataset)
{
    static const char *const lossless[] = {"deflate", "shuffle",    "fletcher32", "szip",
                                           "bzip2",   "lzf",        "blosc",      "lz4",
                                           "zstd",    "bitshuffle", NULL};
    g_auto(GStrv) names = g_strsplit(dataset->filters ? dataset->filters : "", ",", -1);
    for (char **name = names; *name; name++)
        if (!g_strv_contains(lossless, *name))
            return false;
    return true;
}

/* Counts an element as often as it was moved. */
static double elements_moved(const Operation *operation)
{
    double elements = 0;
    struct trace_slab slab;
    for (const char *cursor = operation->selection; cursor && trace_slab_parse(&cursor, &slab);) {
        double size = 1;
        for (int axis = 0; axis < slab.rank; axis++)
            size *= (double)slab.spans[axis].count * (double)slab.spans[axis].block;
        elements += size;
    }
    return elements * MAX(operation->calls, 1);
}

typedef struct {
    struct fingerprint print;
    int32_t encoding;
    double elements;
    RegionBuilder *covered;
    struct variety constants; /* the values of the operations that moved only one */
    int variety;
} Total;

static bool add_content(Total *total, const Content *content, double elements)
{
    int32_t encoding = fingerprint_kind_encoding(content->kind);
    if (content->kind <= 0 || (total->encoding && total->encoding != encoding))
        return false;
    total->encoding = encoding;
    fingerprint_add(&total->print, (struct fingerprint){content->sum, content->weighted});

    int variety = fingerprint_kind_variety(content->kind);
    if (variety == VARIETY_CONSTANT && elements >= 1 && elements < (double)INT64_MAX) {
        uint64_t value = content->sum / (uint64_t)elements;
        variety_add(&total->constants, &value, sizeof value, 1);
    }
    total->variety = MAX(MAX(total->variety, variety), total->constants.count);
    return true;
}

/* Goes backwards until enough is covered: the last write counts, and any one reading serves. */
static bool add_operations(Total *total, const Part *part, const Workflow *workflow,
                           enum trace_action action)
{
    guint count;
    const Operation *operations = part_operations(part, &count);
    double continued = 0;
    while (count-- > 0 && total->elements < (double)part->elements) {
        const Operation *operation = &operations[count];
        if (operation->action != action)
            continue;
        if (!operation->selection || (operation->calls && !operation->content))
            return false;
        region_builder_add_operation(total->covered, operation, part->dataset);
        continued += elements_moved(operation);
        if (operation->calls == 0)
            continue;
        const Content *content =
            &g_array_index(workflow->contents, Content, operation->content - 1);
        if (!add_content(total, content, continued))
            return false;
        total->elements += continued;
        continued = 0;
    }
    return total->elements == (double)part->elements;
}

void part_take_recorded(Part *part, const Workflow *workflow, enum trace_action action)
{
    if (!workflow->contents || workflow->contents->len == 0 ||
        (action == TRACE_WRITE && !filters_are_lossless(part->dataset)))
        return;
    Total total = {.covered = region_builder_new()};
    bool counted = add_operations(&total, part, workflow, action);
    g_autoptr(Region) covered = region_builder_finish(total.covered);
    if (!counted || !covered || !region_is_exact(covered))
        return;
    g_autoptr(Region) missed = region_difference(part->region, covered);
    if (missed)
        return;

    int64_t back[TRACE_MAX_RANK];
    for (int axis = 0; axis < part->box.rank; axis++)
        back[axis] = -part->box.start[axis];
    part->kind = total.encoding | total.variety;
    part->print =
        fingerprint_moved(total.print, fingerprint_kind_width(part->kind), part->box.rank, back);
}
