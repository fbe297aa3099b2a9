#include "copies/part.h"

#include "formats/formats.h"
#include "region/boxes.h"

#include <string.h>

#define MAX_ADDED_AXES 3

static bool holds_own_values(const Dataset *dataset)
{
    return dataset->kind != DATASET_ATTRIBUTES && dataset->layout != TRACE_LAYOUT_VIRTUAL &&
           dataset->rank >= 0 && (dataset->type || dataset->kind == DATASET_BYTES);
}

static GQuark type_of(const Dataset *dataset)
{
    if (dataset->kind == DATASET_BYTES)
        return g_quark_from_static_string("bytes");
    g_autoptr(GString) type = g_string_new(dataset->type);
    g_string_replace(type, ">", "", 0);
    return g_quark_from_string(type->str);
}

static Part *part_new(Access *access, Region *region)
{
    Part *part = g_new0(Part, 1);
    part->access = access;
    part->dataset = access->dataset;
    part->versions = g_ptr_array_new();
    part->region = region_ref(region);
    region_bounds(region, &part->box);
    part->elements = region_elements(region);
    part->first = TIME_NEVER;
    part->last = -TIME_NEVER;
    part->type = type_of(access->dataset);
    return part;
}

void part_free(Part *part)
{
    g_ptr_array_unref(part->versions);
    region_unref(part->region);
    g_free(part);
}

Part *target_of(const Lineage *lineage, Version *version)
{
    Access *access = workflow_find_access(lineage->workflow, version->producer, version->dataset);
    if (!access || !version->region || !holds_own_values(version->dataset))
        return NULL;
    Part *target = part_new(access, version->region);
    g_ptr_array_add(target->versions, version);
    target->all_versions = dataset_versions(lineage, version->dataset);
    target->first = version->first;
    target->last = version->last;
    part_take_recorded(target, lineage->workflow, TRACE_WRITE);
    return target;
}

static void add_source(GPtrArray *sources, Access *access, Region *region, Use **uses, guint count)
{
    Part *source = part_new(access, region);
    for (guint index = 0; index < count; index++) {
        g_ptr_array_add(source->versions, uses[index]->version);
        source->first = MIN(source->first, uses[index]->first);
        source->last = MAX(source->last, uses[index]->last);
    }
    g_ptr_array_add(sources, source);
}

static bool is_box(const Region *region)
{
    Box bounds;
    return region && region_bounds(region, &bounds);
}

/* Of an input, only the dataset's shape tells how much there is. */
static bool uses_all(const Use *use)
{
    const Version *version = use->version;
    return region_elements(use->region) == (version->producer ? region_elements(version->region)
                                                              : dataset_elements(version->dataset));
}

/* Dask gives each slab of an array to a task of its own, so that only their stage reads it all. */
static bool is_share_of_all(const Use *use)
{
    const Version *version = use->version;
    int64_t left = version->producer
                       ? version->bytes
                       : dataset_bytes(version->dataset, dataset_elements(version->dataset));
    FOR_EACH (Use, other, use->reader->declared ? version->uses : NULL) {
        left -= other->reader->stage == use->reader->stage ? other->bytes : 0;
        if (left <= 0)
            return true;
    }
    return false;
}

/* A dataset is one source if it can be, however many steps wrote it. Selecting from it is work. */
static void add_sources(GPtrArray *sources, Access *access, Use **uses, guint count)
{
    RegionBuilder *builder = region_builder_new();
    int64_t elements = 0;
    bool all_whole = true;
    for (guint index = 0; index < count; index++) {
        region_builder_add(builder, uses[index]->region);
        elements += region_elements(uses[index]->region);
        all_whole = all_whole && uses_all(uses[index]);
    }
    g_autoptr(Region) used = region_builder_finish(builder);
    bool disjoint = elements == region_elements(used);
    if (disjoint && all_whole && is_box(used) && elements == region_elements(access->read)) {
        add_source(sources, access, used, uses, count);
    } else if (disjoint && is_box(access->read) &&
               region_elements(access->read) == dataset_elements(access->dataset)) {
        add_source(sources, access, access->read, uses, count);
    } else {
        for (guint index = 0; index < count; index++)
            if ((uses_all(uses[index]) || is_share_of_all(uses[index])) &&
                is_box(uses[index]->region))
                add_source(sources, access, uses[index]->region, &uses[index], 1);
    }
}

static int compare_datasets(gconstpointer a, gconstpointer b)
{
    const Use *one = *(Use *const *)a, *other = *(Use *const *)b;
    return COMPARE(one->version->dataset->index, other->version->dataset->index);
}

static int compare_first_reads(gconstpointer a, gconstpointer b)
{
    return COMPARE((*(Part *const *)a)->first, (*(Part *const *)b)->first);
}

static void choose_followers(GPtrArray *sources)
{
    g_autoptr(GHashTable) next_named = g_hash_table_new(g_str_hash, g_str_equal);
    Part *next = NULL;
    for (guint index = sources->len; index-- > 0;) {
        Part *source = sources->pdata[index];
        const char *name = source->dataset->name ? source->dataset->name : "";
        Part *namesake = g_hash_table_lookup(next_named, name);
        source->follower = namesake ? namesake : next;
        g_hash_table_insert(next_named, (char *)name, source);
        next = source;
    }
}

GPtrArray *sources_of(const Lineage *lineage, Step *step)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new();
    FOR_EACH (Use, use, step_flow(lineage, step)->uses)
        if (holds_own_values(use->version->dataset))
            g_ptr_array_add(uses, use);
    g_ptr_array_sort(uses, compare_datasets);

    GPtrArray *sources = g_ptr_array_new_with_free_func((GDestroyNotify)part_free);
    Use **sorted = (Use **)uses->pdata;
    for (guint first = 0, end = 0; first < uses->len; first = end) {
        Dataset *dataset = sorted[first]->version->dataset;
        while (end < uses->len && sorted[end]->version->dataset == dataset)
            end++;
        Access *access = workflow_find_access(lineage->workflow, step, dataset);
        if (access)
            add_sources(sources, access, sorted + first, end - first);
    }
    g_ptr_array_sort(sources, compare_first_reads);
    choose_followers(sources);
    FOR_EACH (Part, source, sources) {
        source->all_versions = dataset_versions(lineage, source->dataset);
        part_take_recorded(source, lineage->workflow, TRACE_READ);
    }
    return sources;
}

enum { MEMO_NO = 1, MEMO_YES };

GHashTable *part_memo_new(void)
{
    return g_hash_table_new(NULL, NULL);
}

static bool is_unchanged(File *file, GHashTable *memo)
{
    if (!g_hash_table_contains(memo, file))
        g_hash_table_insert(memo, file,
                            GINT_TO_POINTER(file_is_unchanged(file) ? MEMO_YES : MEMO_NO));
    return GPOINTER_TO_INT(g_hash_table_lookup(memo, file)) == MEMO_YES;
}

static bool versions_overlap(const Part *part, GHashTable *memo)
{
    Dataset *dataset = part->dataset;
    if (!g_hash_table_contains(memo, dataset)) {
        RegionBuilder *builder = region_builder_new();
        int64_t elements = 0;
        FOR_EACH (Version, version, part->all_versions) {
            region_builder_add(builder, version->region);
            elements += region_elements(version->region);
        }
        g_autoptr(Region) all = region_builder_finish(builder);
        int answer = elements > region_elements(all) ? MEMO_YES : MEMO_NO;
        g_hash_table_insert(memo, dataset, GINT_TO_POINTER(answer));
    }
    return GPOINTER_TO_INT(g_hash_table_lookup(memo, dataset)) == MEMO_YES;
}

static bool was_overwritten(const Part *part, GHashTable *memo)
{
    if (!versions_overlap(part, memo))
        return false;
    const GPtrArray *versions = part->all_versions;
    for (guint index = versions->len; index-- > 0;) {
        Version *other = versions->pdata[index];
        if (other->producer && other->last > part->first &&
            !g_ptr_array_find(part->versions, other, NULL) &&
            region_intersects(other->region, part->region))
            return true;
    }
    return false;
}

static bool step_saw_last_state(const Part *part)
{
    const File *file = part->dataset->file;
    FOR_EACH (Opening, opening, file->openings)
        if (opening->step == part->access->step && opening->opened <= part->first &&
            opening->closed >= part->first && stamp_equal(opening->after, file->stamp))
            return true;
    return false;
}

static const char *find_obstacle(const Part *part, GHashTable *memo)
{
    File *file = part->dataset->file;
    if (dataset_ended(part->dataset) != TIME_NEVER)
        return file->fate == FATE_REPLACED ? "was replaced" : "was removed";
    if (!is_unchanged(file, memo))
        return g_file_test(file->path, G_FILE_TEST_EXISTS) ? "has changed since the run"
                                                           : "is no longer there";
    if (file->edited_untraced && !step_saw_last_state(part))
        return "was edited by an untraced program";
    return was_overwritten(part, memo) ? "was overwritten" : NULL;
}

bool part_is_intact(Part *part, GHashTable *memo)
{
    if (!part->examined)
        part->obstacle = find_obstacle(part, memo);
    part->examined = true;
    return !part->obstacle;
}

static bool drop_unit_axes(const Box *box, int rank, Box *shape)
{
    int surplus = box->rank - rank;
    for (int axis = 0, to = 0; axis < box->rank; axis++) {
        if (surplus && box->length[axis] == 1)
            surplus--;
        else
            shape->length[to++] = box->length[axis];
    }
    return surplus == 0;
}

bool part_shape_in(const Part *source, int rank, int way, Box *shape)
{
    const Box *box = &source->box;
    int added = rank - box->rank;
    *shape = (Box){.rank = rank};
    if (added <= 0)
        return way == 0 && drop_unit_axes(box, rank, shape);
    if (way > 0 && (added > MAX_ADDED_AXES || source->elements == 1))
        return false;

    /* The bits of `places` are the new axes. Each step gives the next number with as many set. */
    uint64_t places = ((uint64_t)1 << added) - 1;
    for (int step = 0; step < way; step++) {
        uint64_t carried = places + (places & -places);
        places = carried | (places ^ carried) >> (__builtin_ctzll(places) + 2);
    }
    if (places >> rank)
        return false;
    for (int axis = 0, from = 0; axis < rank; axis++)
        shape->length[axis] = places >> axis & 1 ? 1 : box->length[from++];
    return true;
}
